"""Memoise the search in dp[row][mask], as tutorials write it.

Row r is only ever met with r columns taken, so all but one in n of the entries stay unused.

Technique: table by row and mask
Backend: python
Time: O(n 2^n)
Memory: O(n 2^n)
Comfortable size: 18
"""

from maskbench.contract.resources import require_memory

UNKNOWN = -1


def _ways(matrix: list[list[int]], row: int, taken: int, dp: list[list[int]]) -> int:
    if row == len(matrix):
        return 1
    if dp[row][taken] == UNKNOWN:
        ways = 0
        for column, allowed in enumerate(matrix[row]):
            if allowed and not taken >> column & 1:
                ways += _ways(matrix, row + 1, taken | 1 << column, dp)
        dp[row][taken] = ways
    return dp[row][taken]


def solve(matrix: list[list[int]]) -> int:
    n = len(matrix)
    require_memory((8 * n + 40) << n)
    return _ways(matrix, 0, 0, [[UNKNOWN] * (1 << n) for _ in range(n)])
