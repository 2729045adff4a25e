"""The basic operations on a mask, taught in docs/masks.md. Each takes O(1) word operations and never overflows."""


def has_bit(mask: int, index: int) -> bool:
    return mask >> index & 1 == 1


def set_bit(mask: int, index: int) -> int:
    return mask | 1 << index


def clear_bit(mask: int, index: int) -> int:
    return mask & ~(1 << index)


def drop_lowest_bit(mask: int) -> int:
    return mask & (mask - 1)


def rows_compatible(above: int, below: int) -> bool:
    """Return whether no king in one row touches a king in the other, diagonals included."""
    return not above & (below | below << 1 | below >> 1)
