"""How large a generated input or an answer may be."""

from typing import Any

MOST_VALUES = 5_000_000  # items and characters, at every depth together
MOST_DEPTH = 32  # far past any value type, and it stops the walk through a list that holds itself
_MOST_BITS = 330_000  # writing a number out takes time quadratic in its length


class _Excess(Exception):
    pass


def excess_in(value: Any) -> str | None:
    """Return what is too large about the value, if anything.

    This is quick even for a list that holds itself, or one row often.
    """
    try:
        _count_values(value, 0, {})
    except _Excess as excess:
        return str(excess)
    return None


def _count_values(value: Any, depth: int, known: dict[int, int]) -> int:
    if type(value) is int and value.bit_length() > _MOST_BITS:
        raise _Excess("a number of more than about 100,000 digits")
    if isinstance(value, str | range):
        return _within_limit(len(value[: MOST_VALUES + 1]))
    if not isinstance(value, list | tuple):
        return _within_limit(value.size) if type(value).__name__ == "ndarray" else 0
    if depth == MOST_DEPTH:
        raise _Excess(f"lists nested more than {MOST_DEPTH} deep")
    if id(value) not in known:
        count = _within_limit(len(value))
        are_numbers = set(map(type, value)) in ({int}, {bool}, {float})
        for item in (min(value), max(value)) if are_numbers else value:
            count = _within_limit(count + _count_values(item, depth + 1, known))
        known[id(value)] = count
    return known[id(value)]


def _within_limit(count: int) -> int:
    if count > MOST_VALUES:
        raise _Excess(f"more than {MOST_VALUES:,} items and characters")
    return count
