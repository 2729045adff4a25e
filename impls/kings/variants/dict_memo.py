"""Top-down, with one dict keyed by rows left, the row above and kings left.

It visits only the states that can be reached, but scans every row state for each.

Technique: hash memo
Backend: python
Time: O(n k 2.62^n)
Memory: O(n k 1.62^n)
Comfortable size: 11
"""

from ..rules import row_states, settled


def _count(rows: int, above: int, left: int, states: list[int], memo: dict[tuple[int, int, int], int]) -> int:
    """Placements of `left` kings on the last `rows` rows, below the row `above`."""
    if left == 0 or rows == 0:
        return int(left == 0)
    key = rows, above, left
    if key not in memo:
        attacked = above | above << 1 | above >> 1
        ways = 0
        for state in states:
            if not state & attacked and state.bit_count() <= left:
                ways += _count(rows - 1, state, left - state.bit_count(), states, memo)
        memo[key] = ways
    return memo[key]


def solve(n: int, k: int) -> int:
    if (answer := settled(n, k)) is not None:
        return answer
    return _count(n, 0, k, row_states(n, 200 * n * k), {})
