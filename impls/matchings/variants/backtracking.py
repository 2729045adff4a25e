"""Give each row in turn every free column, and count the matchings one by one.

The time is at least the answer, and the same sets of taken columns are met again and again.

Technique: backtracking
Backend: python
Time: O(n n!)
Memory: O(n)
Comfortable size: 9
"""

from ..rules import require_few_rows


def _ways(matrix: list[list[int]], row: int, taken: int) -> int:
    if row == len(matrix):
        return 1
    ways = 0
    for column, allowed in enumerate(matrix[row]):
        if allowed and not taken >> column & 1:
            ways += _ways(matrix, row + 1, taken | 1 << column)
    return ways


def solve(matrix: list[list[int]]) -> int:
    require_few_rows(len(matrix))
    return _ways(matrix, 0, 0)
