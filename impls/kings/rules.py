"""The guards that every variant starts with, and the rows that kings can form."""

from maskbench.contract.masks import rows_compatible
from maskbench.contract.resources import OutOfRange, require_memory

LARGEST_SIDE = 36


def most_kings(n: int) -> int:
    """Return how many kings fit on the board. Each 2 x 2 square holds at most one."""
    return ((n + 1) // 2) ** 2


def settled(n: int, k: int) -> int | None:
    """Return the answer if it needs no counting."""
    if k == 0:
        return 1
    if k > most_kings(n):
        return 0
    if n > LARGEST_SIDE:
        raise OutOfRange(f"boards are counted up to {LARGEST_SIDE} x {LARGEST_SIDE}")
    return None


def row_states(n: int, bytes_each: int = 40) -> list[int]:
    """Return the masks with no two adjacent bits. Refuse if the caller could not keep `bytes_each` for every one."""
    require_memory(bytes_each * 1.18 * 1.6181**n)  # there are Fibonacci(n + 2) of them
    return [mask for mask in range(1 << n) if not mask & mask << 1]


def graph_bytes(n: int, per_edge: int) -> int:
    """Return the memory for the graph of rows, which has about 4/3 * 2^n compatible pairs."""
    return per_edge * (4 << n) // 3


def compatible_rows(states: list[int]) -> list[list[int]]:
    """Return, for each state, the indices of those that may lie next to it."""
    return [[i for i, other in enumerate(states) if rows_compatible(other, state)] for state in states]
