"""Walk two values side by side, to any depth, and compare Python's own containers."""

import json
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from maskbench.comparing.forms import difference_in_form
from maskbench.comparing.kinds import LIBRARY_KINDS, Kind, fields_of, has_its_own_equality, is_from, kind_of
from maskbench.comparing.states import extends_a_container, state_of
from maskbench.comparing.tally import Counterparts, Difference, Tally
from maskbench.comparing.times import are_same_times
from maskbench.comparing.tolerance import are_same_numbers, gap_between
from maskbench.system.blame import error_text
from maskbench.text.describing import CHARACTERS_SHOWN, described, where_long_texts_differ

_PLAIN = {bool, int, float, str, bytes, type(None)}
_FEWEST_FOR_NUMPY = 1000  # floats in a list
_MOST_TRIES_TO_MATCH = 250_000
Parts = Iterable[Counterparts]  # what is still to be compared


def walk(pair: Counterparts, tally: Tally) -> None:
    """Compare two values part by part. It keeps a stack of its own, since a linked list may be deeper than Python's."""
    stack = [(pair, _parts_of(pair, tally))]
    while stack:
        current, parts = stack[-1]
        try:
            part = next(parts, None)
        except (KeyboardInterrupt, MemoryError):
            raise
        except BaseException as error:  # a panic in Rust is no Exception
            tally.note_doubt(current, f"comparing {type(current.got).__name__} raises {error_text(error)}")
            part = None
        if part is None:
            stack.pop()
        else:
            stack.append((part, _parts_of(part, tally)))


def _parts_of(pair: Counterparts, tally: Tally) -> Iterator[Counterparts]:
    """Note what can be told of two values at once, and yield their parts that are still to be compared."""
    kinds = kind_of(pair.got), kind_of(pair.expected)
    if tally.rules.is_strict and (text := difference_in_form(pair.got, pair.expected, kinds[0])):
        tally.note_different(pair, text)
    elif tally.rules.is_strict and kinds[0] == kinds[1] and extends_a_container(pair.got):
        yield from _objects(pair, tally) if tally.entered.is_new(pair) else ()
    elif kinds[0] != kinds[1] or kinds[0] not in _CONTAINERS:
        yield from _others(pair, kinds, tally)
    elif tally.entered.is_new(pair):
        yield from _CONTAINERS[kinds[0]](pair, tally)


def _others(pair: Counterparts, kinds: tuple[Kind, Kind], tally: Tally) -> Parts:
    got, expected = pair.got, pair.expected
    if kinds == ("number", "number"):
        if are_same_numbers(got, expected, tally.rules.tolerance, pair.largest):
            tally.note_same()
        else:
            tally.note_different(pair, gap=gap_between(got, expected, pair.largest))
    elif "object" in kinds and not {"number", "exact", "other"} & set(kinds):
        # It may stand for the same thing as a list or an array does, but nothing says how.
        tally.note_doubt(pair, f"{type(got if kinds[0] == 'object' else expected).__name__} does not define ==")
    elif not LIBRARY_KINDS.isdisjoint(kinds) and ("other" not in kinds or "tensor" in kinds):
        from maskbench.comparing.libraries import compare_library_values

        return compare_library_values(pair, kinds, tally)
    elif "time" in kinds:
        _note(pair, tally, are_same_times(got, expected))
    elif "other" in kinds:
        _by_equality(pair, tally)
    elif type(got) is type(expected) and isinstance(got, str | bytes) and got != expected:
        tally.note_different(pair, where_long_texts_differ(got, expected))
    else:
        _note(pair, tally, (got == expected) is True)
    return ()


def _note(pair: Counterparts, tally: Tally, is_same: bool) -> None:
    if is_same:
        tally.note_same()
    else:
        tally.note_different(pair)


def _by_equality(pair: Counterparts, tally: Tally) -> None:
    got, expected = pair.got, pair.expected
    if got is expected:
        return tally.note_same()  # such as pandas.NA, which is not equal to itself
    is_equal = got == expected
    if not (isinstance(is_equal, bool) or is_from(is_equal, "numpy", "bool_")):
        name = type(got if kind_of(got) == "other" else expected).__name__
        return tally.note_doubt(pair, f"== on {name} gives {type(is_equal).__name__}, not a bool")
    are_both_nan = type(got) is type(expected) and _is_a_nan(got) and _is_a_nan(expected)
    return _note(pair, tally, bool(is_equal) or are_both_nan)


def _is_a_nan(value: Any) -> bool:
    return hasattr(value, "is_nan") and value.is_nan() is True  # as Decimal has


def _sequences(pair: Counterparts, tally: Tally) -> Parts:
    got, expected = pair.got, pair.expected
    if len(got) != len(expected):
        tally.note_different(pair, f"length {len(got):,} against {len(expected):,}")
        return
    types = {*map(type, got), *map(type, expected)}
    have_one_form = len(types) == 1 or not tally.rules.is_strict
    if types <= _PLAIN and have_one_form and list(got) == list(expected):
        tally.note_same(len(got))
    elif types == {float} and len(got) >= _FEWEST_FOR_NUMPY:
        import numpy as np

        yield pair.part("", np.array(got), np.array(expected))
    else:
        sizes = (abs(item) for side in (got, expected) for item in side if kind_of(item) == "number" and item == item)
        largest = max(pair.largest if pair.is_array else 0, max(sizes, default=0))
        for index, (ours, theirs) in enumerate(zip(got, expected, strict=True)):
            if type(ours) in _PLAIN and type(theirs) is type(ours) and ours == theirs:
                tally.note_same()
            else:
                yield pair.part(f"[{index}]", ours, theirs, largest, pair.is_array)


def _mappings(pair: Counterparts, tally: Tally) -> Parts:
    got, expected, is_strict = pair.got, pair.expected, tally.rules.is_strict
    if isinstance(got, Counter) and isinstance(expected, Counter) and not is_strict:  # a count of 0 is no count
        got, expected = ({key: count for key, count in each.items() if count != 0} for each in (got, expected))
    if is_strict and len(got) == len(expected) and not _tried(pair.part("", list(got), list(expected)), tally):
        matched = list(zip(got, expected, strict=True))
    else:
        matched = _match(got, expected, pair, tally, "key")
        are_ordered = is_strict or (isinstance(got, OrderedDict) and isinstance(expected, OrderedDict))
        if are_ordered and len(matched) == len(got) == len(expected):
            yield pair.part(".keys()", list(got), list(expected))
    for key, their_key in matched:
        yield pair.part(f"[{_key_text(key)}]", got[key], expected[their_key])


def _key_text(key: Any) -> str:
    if not isinstance(key, str):
        return described(key)
    return json.dumps(key[:CHARACTERS_SHOWN] + "..." * (len(key) > CHARACTERS_SHOWN), ensure_ascii=False)


def _tried(pair: Counterparts, tally: Tally) -> Difference | None:
    """Return how two parts differ, and note nothing."""
    if tally.entered.failed_tries > _MOST_TRIES_TO_MATCH:
        return Difference("its members are too many to match", is_certain=False)
    count = len(tally.entered.pairs)
    walk(pair._replace(parent=None, private=""), trial := Tally(tally.rules, tally))
    if found := trial.difference():
        tally.entered.go_back_to(count)
        tally.entered.failed_tries += 1
    return found


def _sets(pair: Counterparts, tally: Tally) -> Parts:
    matched = _match(pair.got, pair.expected, pair, tally, "item")
    tally.note_same(len(matched))
    if tally.rules.is_strict:  # 1, 1.0 and True are one member of a set
        theirs = {member: member for member in pair.expected}
        yield from (pair.part("", member, theirs[their_member]) for member, their_member in matched)


def _match(got: Any, expected: Any, pair: Counterparts, tally: Tally, noun: str) -> list[tuple[Any, Any]]:
    """Pair the members of two sets, or keys of two dicts, that are the same. The others are noted."""
    matched = [(member, member) for member in got if member in expected]
    extra = [member for member in got if member not in expected]
    missing = [member for member in expected if member not in got]
    is_exact = {*map(type, extra), *map(type, missing)} <= _PLAIN - {float}
    if not is_exact and len(got) == len(expected):  # floats may be near, and objects may be hashed by identity
        with suppress(TypeError):  # in order, near ones meet at once
            extra, missing = sorted(extra), sorted(missing)
        unmatched = []
        for member in extra:
            for index, candidate in enumerate(missing):
                if (found := _tried(pair.part("", member, candidate), tally)) is None:
                    matched.append((member, missing.pop(index)))
                    break
                pair = pair.inside(found.within or pair.within)
                if not found.is_certain:
                    tally.note_doubt(pair, found.text)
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
    if has_its_own_equality(pair.got):
        with suppress(Exception):
            if (pair.got == pair.expected) is True:
                tally.note_same()
                return
    # By name, since each process may have its own copy of a class.
    if type(pair.got).__name__ != type(pair.expected).__name__ or got.keys() != expected.keys():
        tally.note_different(pair)
        return
    for name in got:
        yield _attribute(pair, type(pair.got).__name__, f".{name}", got[name], expected[name], tally)


def _attribute(pair: Counterparts, owner: str, step: str, got: Any, expected: Any, tally: Tally) -> Counterparts:
    """Return a field of two records. In an answer every field counts, as it does for ==."""
    part = pair.part(step, got, expected)
    return part.as_private(owner + step) if tally.rules.are_arguments and step.startswith("._") else part


def _objects(pair: Counterparts, tally: Tally) -> Parts:
    if pair.got is pair.expected:
        tally.note_same()
    else:
        yield pair.part("", state_of(pair.got), state_of(pair.expected))


def _states(pair: Counterparts, tally: Tally) -> Parts:
    """Compare two objects by what they hold. A private attribute may differ for no reason that a caller could see."""
    got, expected, name = pair.got, pair.expected, pair.got.class_name
    pair = pair.inside("equality" if got.has_equality else "state")
    if name != expected.class_name and not name.startswith("_"):
        tally.note_different(pair)
        return
    if lone := sorted(got.public.keys() ^ expected.public.keys()):
        text = f"{name} {'has the extra' if lone[-1] in got.public else 'lacks the'} attribute {lone[-1][1:]}"
        tally.note_different(pair, text if lone[-1].startswith(".") else "")
        return
    yield from (_attribute(pair, name, step, got.public[step], expected.public[step], tally) for step in got.public)
    if tally.rules.goes_by_what_is_visible and (visible := sorted(got.visible.keys() & expected.visible.keys())):
        yield from (pair.part(step, got.visible[step], expected.visible[step]) for step in visible)
        tally.private.add(f"how a {name} is stored")
        return
    # A container that keeps the same items in another way is the same container.
    is_rebuilt = "" in got.public and got.private.keys() != expected.private.keys()
    for step in () if is_rebuilt else {**got.private, **expected.private}:
        part = pair.part(step, got.private.get(step), expected.private.get(step)).as_private(name + step)
        if name + step in tally.rules.left_out:
            continue
        if _could_be_a_hash(part.got) and _could_be_a_hash(part.expected) and part.got != part.expected:
            tally.hashes.add(name + step)
        if step in got.private and step in expected.private:
            yield part
        else:
            tally.note_different(part, "only one has it")
    if tally.rules.are_arguments:
        tally.cached.update(name + step for step in {*got.cached} ^ {*expected.cached})
        tally.private |= tally.cached


def _could_be_a_hash(value: Any) -> bool:
    """Return whether this is a whole number as wide as a hash or an address. A count or an index is not."""
    return type(value) is int and 32 < value.bit_length() <= 64


_CONTAINERS: dict[Kind, Callable[[Counterparts, Tally], Parts]] = {
    "sequence": _sequences,
    "mapping": _mappings,
    "set": _sets,
    "record": _records,
    "state": _states,
    "object": _objects,
}
