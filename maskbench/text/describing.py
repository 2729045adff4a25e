"""Describe any Python value in a few words, however large or deep it is."""

import reprlib
from contextlib import suppress
from itertools import islice, takewhile
from operator import eq
from typing import Any

_MOST_ITEMS_SHOWN = 30
_MOST_CHARACTERS = 200
CHARACTERS_SHOWN = 56  # of a text; `described` cuts a longer one in the middle


class _Describer(reprlib.Repr):
    def __init__(self, most_items: int) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother, self.maxlong = most_items // 3 + 1, 10 * most_items, 80, 60
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = self.maxfrozenset = self.maxdeque = most_items

    def repr1(self, value: Any, level: int) -> str:
        try:
            return super().repr1(value, level)
        except Exception:  # an attribute or a length may be the user's own code
            return f"<{type(value).__name__}>"

    def repr_dict(self, value: dict[Any, Any], level: int) -> str:
        """Write a dict in its own order, where reprlib would sort it."""
        first = islice(value.items(), self.maxdict if level > 0 else 0)
        items = [f"{self.repr1(key, level - 1)}: {self.repr1(item, level - 1)}" for key, item in first]
        return f"{{{', '.join(items + ['...'] * (len(value) > len(items)))}}}"

    repr_Keywords = repr_dict

    def repr_set(self, value: Any, level: int) -> str:
        """Write a set. reprlib would sort all of it, however large."""
        return super().repr_set(set(islice(value, self.maxset + 1)), level)

    def repr_instance(self, value: Any, level: int) -> str:
        shape = getattr(value, "shape", None)
        if not isinstance(shape, tuple):
            has_own_text = type(value).__repr__ is not object.__repr__  # type: ignore[comparison-overlap]
            return (
                " ".join(super().repr_instance(value, level).split())
                if has_own_text
                else self._by_its_parts(value, level)
            )
        if type(value).__module__ == "numpy" and not shape:
            return repr(value) if value.dtype.kind in "mM" else self.repr1(value.item(), level)
        if type(value).__name__ == "ndarray" and 0 < value.size <= _MOST_ITEMS_SHOWN and value.dtype.kind not in "mM":
            return f"array({self.repr1(value.tolist(), level)})"
        return f"<{type(value).__name__} of shape {tuple(shape)}>"

    def _by_its_parts(self, value: Any, level: int) -> str:
        """Write an object that has no text of its own by its public attributes, or a graph by its edges."""
        if hasattr(value, "number_of_edges"):
            edges = list(islice(value.edges(data=True), self.maxlist + 1))
            parts = {"nodes": len(value), "edges": edges}
        else:
            parts = {name: each for name, each in getattr(value, "__dict__", {}).items() if not name.startswith("_")}
        shown = (f" {name}={self.repr1(each, level - 1)}" for name, each in islice(parts.items(), self.maxdict))
        return f"<{type(value).__name__}{''.join(shown) if level > 0 else ''}>"

    def repr_longdouble(self, value: Any, level: int) -> str:
        return str(value)

    repr_clongdouble = repr_longdouble

    def repr_int(self, value: int, level: int) -> str:
        return super().repr_int(value, level) if value.bit_length() < 10_000 else f"<{value.bit_length():,} bits>"


def described(value: Any) -> str:
    return _Describer(6).repr(value)


def as_python(value: Any) -> str:
    """Write a value as Python does, so that a tuple is a tuple. A long one is cut short."""
    text = _Describer(12).repr(value)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}..."


def where_long_texts_differ(got: Any, expected: Any) -> str:
    """Return the words for the first difference, or nothing if both are short enough to be shown whole."""
    if max(len(got), len(expected)) <= CHARACTERS_SHOWN:
        return ""
    shared = sum(1 for _ in takewhile(bool, map(eq, got, expected)))
    start = max(0, shared - CHARACTERS_SHOWN // 4)
    ours, theirs = (each[start : start + CHARACTERS_SHOWN] for each in (got, expected))
    return f"from [{start}] on, {ours!r} against {theirs!r}"


def described_apart(got: Any, expected: Any) -> str:
    """Describe two values that differ. Where shortening would hide the difference, show the place where it is."""
    ours, theirs = described(got), described(expected)
    if ours != theirs:
        return f"{ours} against {theirs}"
    with suppress(Exception):  # repr may be the user's own code
        if (first := repr(got)) != (second := repr(expected)) and (place := where_long_texts_differ(first, second)):
            return f"in its repr, {place}"
    return f"{ours} against one that looks the same, but is not equal"
