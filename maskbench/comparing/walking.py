"""Walk two values side by side, to any depth, and compare Python's own containers."""

import datetime
import json
import sys
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from maskbench.comparing.kinds import LIBRARY_KINDS, Kind, fields_of, is_from, kind_of
from maskbench.comparing.tally import Counterparts, Tally
from maskbench.comparing.tolerance import are_same_numbers, rounding_of
from maskbench.text.describing import described

_PLAIN = {bool, int, float, str, bytes, type(None)}
_FEWEST_FOR_NUMPY = 1000  # floats in a list
_MOST_TRIES_TO_MATCH = 250_000
Parts = Iterable[Counterparts]  # what is still to be compared


def walk(pair: Counterparts, tally: Tally) -> None:
    """Compare two values part by part. It keeps a stack of its own, since a linked list may be deeper than Python's."""
    stack: list[Iterator[Counterparts]] = [iter([pair])]
    # This guards against cycles. Holding each pair keeps its ids from being reused.
    entered: dict[tuple[int, int], Counterparts] = {}
    while stack:
        if (current := next(stack[-1], None)) is None:
            stack.pop()
            continue
        kinds = kind_of(current.got), kind_of(current.expected)
        if kinds[0] == kinds[1] and kinds[0] in _CONTAINERS:
            if entered.setdefault((id(current.got), id(current.expected)), current) is current:
                stack.append(iter(_CONTAINERS[kinds[0]](current, tally)))
        else:
            stack.append(iter(_others(current, kinds, tally)))


def _others(pair: Counterparts, kinds: tuple[Kind, Kind], tally: Tally) -> Parts:
    got, expected = pair.got, pair.expected
    if kinds == ("number", "number"):
        if are_same_numbers(got, expected, tally.tolerance, pair.largest):
            tally.note_same()
        else:
            tally.note_different(pair, rounding=rounding_of(got, expected))
    elif any(kind == "other" and _is_like_an_array(value) for kind, value in zip(kinds, pair, strict=False)):
        as_lists = [value.tolist() if _is_like_an_array(value) else value for value in (got, expected)]
        return [pair.part("", *as_lists)]
    elif "time" in kinds and "array" not in kinds:
        _note(pair, tally, _are_same_times(got, expected))
    elif "other" in kinds:
        _by_equality(pair, tally)
    elif not LIBRARY_KINDS.isdisjoint(kinds):
        from maskbench.comparing.libraries import compare_library_values

        return compare_library_values(pair, kinds, tally)
    else:
        _note(pair, tally, (got == expected) is True)
    return ()


def _note(pair: Counterparts, tally: Tally, is_same: bool) -> None:
    if is_same:
        tally.note_same()
    else:
        tally.note_different(pair)


def _is_like_an_array(value: Any) -> bool:
    return hasattr(type(value), "tolist")


def _are_same_times(got: Any, expected: Any) -> bool:
    """Return whether one of NumPy's times equals another, which may be Python's or pandas' too."""
    np = sys.modules["numpy"]

    def in_numpy(value: Any) -> Any:
        if is_from(value, "pandas", "Timestamp", "Timedelta"):
            return value.to_numpy()
        if isinstance(value, datetime.date) and not getattr(value, "tzinfo", None):
            return np.datetime64(value)
        return np.timedelta64(value) if isinstance(value, datetime.timedelta) else value

    got, expected = in_numpy(got), in_numpy(expected)
    with suppress(TypeError):  # months against days
        return type(got) is type(expected) and bool(got == expected or (np.isnat(got) and np.isnat(expected)))
    return False


def _by_equality(pair: Counterparts, tally: Tally) -> None:
    got, expected = pair.got, pair.expected
    if got is expected and _defines_equality(got):
        return tally.note_same()  # such as pandas.NA, which is not equal to itself
    for value in (got, expected):
        if not _defines_equality(value) and kind_of(value) == "other":
            return tally.note_doubt(pair, f"{type(value).__name__} does not define ==")
    name = type(got if kind_of(got) == "other" else expected).__name__
    try:
        is_equal = got == expected
        if not (isinstance(is_equal, bool) or is_from(is_equal, "numpy", "bool_")):
            return tally.note_doubt(pair, f"== on {name} gives {type(is_equal).__name__}, not a bool")
        are_both_nan = type(got) is type(expected) and _is_a_nan(got) and _is_a_nan(expected)
    except Exception as error:
        return tally.note_doubt(pair, f"== on {name} raises {type(error).__name__}")
    return _note(pair, tally, bool(is_equal) or are_both_nan)


def _defines_equality(value: Any) -> bool:
    return any("__eq__" in vars(each) for each in type(value).__mro__[:-1])


def _is_a_nan(value: Any) -> bool:
    return hasattr(value, "is_nan") and value.is_nan() is True  # as Decimal has


def _sequences(pair: Counterparts, tally: Tally) -> Parts:
    got, expected = pair.got, pair.expected
    if len(got) != len(expected):
        tally.note_different(pair, f"length {len(got):,} against {len(expected):,}")
        return
    types = {*map(type, got), *map(type, expected)}
    if types <= _PLAIN and list(got) == list(expected):
        tally.note_same(len(got))
    elif types == {float} and len(got) >= _FEWEST_FOR_NUMPY:
        import numpy as np

        yield pair.part("", np.array(got), np.array(expected))
    else:
        sizes = (abs(item) for side in (got, expected) for item in side if kind_of(item) == "number" and item == item)
        largest = max(pair.largest if pair.is_array else 0, max(sizes, default=0))
        for index, (ours, theirs) in enumerate(zip(got, expected, strict=True)):
            if type(ours) in _PLAIN and type(theirs) in _PLAIN and ours == theirs:
                tally.note_same()
            else:
                yield Counterparts(ours, theirs, f"[{index}]", pair, largest, pair.is_array)


def _mappings(pair: Counterparts, tally: Tally) -> Parts:
    got, expected = pair.got, pair.expected
    if isinstance(got, Counter) and isinstance(expected, Counter):  # where a count of 0 is no count
        got, expected = ({key: count for key, count in each.items() if count != 0} for each in (got, expected))
    matched = _match(got, expected, pair, tally, "key")
    if isinstance(got, OrderedDict) and isinstance(expected, OrderedDict) and len(matched) == len(expected):
        yield pair.part(".keys()", list(got), list(expected))
    for key, their_key in matched:
        shown = json.dumps(key[:40], ensure_ascii=False) if isinstance(key, str) else described(key)
        yield pair.part(f"[{shown}]", got[key], expected[their_key])


def _sets(pair: Counterparts, tally: Tally) -> Parts:
    tally.note_same(len(_match(pair.got, pair.expected, pair, tally, "item")))
    return ()


def _match(got: Any, expected: Any, pair: Counterparts, tally: Tally, noun: str) -> list[tuple[Any, Any]]:
    """Pair the members of two sets, or keys of two dicts, that are the same. The others are noted."""
    matched = [(member, member) for member in got if member in expected]
    extra = [member for member in got if member not in expected]
    missing = [member for member in expected if member not in got]
    is_exact = {*map(type, extra), *map(type, missing)} <= _PLAIN - {float}
    if not is_exact and len(got) == len(expected):  # floats may be near, and objects may be hashed by identity
        with suppress(TypeError):  # in order, near ones meet at once
            extra, missing = sorted(extra), sorted(missing)
        tries, unmatched = 0, []
        for member in extra:
            for index, candidate in enumerate(missing):
                walk(Counterparts(member, candidate), trial := Tally(tally.tolerance))
                tries += index > 0
                if (found := trial.difference()) is None:
                    matched.append((member, missing.pop(index)))
                    break
                if not found.is_certain or tries > _MOST_TRIES_TO_MATCH:
                    tally.note_doubt(pair, f"its {noun}s are too many to match" if found.is_certain else found.text)
                    return matched
            else:
                unmatched.append(member)
                break  # one is enough, and each more would be tried against all
        extra, missing = unmatched, missing[: len(unmatched)]
    if extra or missing:
        said = f"it has the extra {noun} {described(extra[0])}" if extra else ""
        said += (", and " if extra else "it ") + f"lacks the {noun} {described(missing[0])}" if missing else ""
        tally.note_different(pair, said, max(len(extra), len(missing)))
    return matched


def _records(pair: Counterparts, tally: Tally) -> Parts:
    got, expected = fields_of(pair.got), fields_of(pair.expected)
    if _has_its_own_equality(pair.got):
        with suppress(Exception):
            if (pair.got == pair.expected) is True:
                tally.note_same()
                return
    # By name, since each process may have its own copy of a class.
    if type(pair.got).__name__ != type(pair.expected).__name__ or got.keys() != expected.keys():
        tally.note_different(pair)
        return
    for name in got:
        yield pair.part(f".{name}", got[name], expected[name])


def _states(pair: Counterparts, tally: Tally) -> Parts:
    """Compare two objects by what they hold. A private attribute may differ for no reason that a caller could see."""
    got, expected = pair.got, pair.expected
    if got.class_name != expected.class_name and not got.class_name.startswith("_"):
        tally.note_different(pair)
    elif lone := sorted(got.public.keys() ^ expected.public.keys()):
        tally.note_different(
            pair, f"{got.class_name} {'has the extra' if lone[0] in got.public else 'lacks the'} attribute {lone[0]}"
        )
    else:
        yield from (pair.part(f".{name}", got.public[name], expected.public[name]) for name in got.public)
        doubt = f"{got.class_name} differs only in its private attributes"
        if got.private.keys() != expected.private.keys():
            tally.note_doubt(pair, doubt)
        else:
            yield from (
                pair.part(f".{name}", got.private[name], expected.private[name])._replace(doubt=doubt)
                for name in got.private
            )


def _has_its_own_equality(record: Any) -> bool:
    code = getattr(type(record).__eq__, "__code__", None)
    return code is not None and code.co_filename != "<string>" and not code.co_filename.startswith("<attrs")


_CONTAINERS: dict[Kind, Callable[[Counterparts, Tally], Parts]] = {
    "sequence": _sequences,
    "mapping": _mappings,
    "set": _sets,
    "record": _records,
    "state": _states,
}
