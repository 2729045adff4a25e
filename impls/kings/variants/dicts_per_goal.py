"""Top-down, with a list of dicts indexed by kings left.

Unlike in Can I Win, the mask does not fix the goal here, so the goal has to be in the key or in the index.

Technique: hash memo per goal
Backend: python
Time: O(n k 2.62^n)
Memory: O(n k 1.62^n)
Comfortable size: 11
"""

from ..rules import row_states, settled


def _count(rows: int, above: int, left: int, states: list[int], memo: list[dict[tuple[int, int], int]]) -> int:
    """Placements of `left` kings on the last `rows` rows, below the row `above`."""
    if left == 0 or rows == 0:
        return int(left == 0)
    known, key = memo[left], (rows, above)
    if key not in known:
        attacked = above | above << 1 | above >> 1
        ways = 0
        for state in states:
            if not state & attacked and state.bit_count() <= left:
                ways += _count(rows - 1, state, left - state.bit_count(), states, memo)
        known[key] = ways
    return known[key]


def solve(n: int, k: int) -> int:
    if (answer := settled(n, k)) is not None:
        return answer
    return _count(n, 0, k, row_states(n, 200 * n * k), [{} for _ in range(k + 1)])
