"""Fill a table of the paths to every cell, row by row.

No calls and no hashing, but it keeps every count although only the last row is read again.

Technique: full table
Backend: python
Time: O(n^2)
Memory: O(n^2)
Comfortable size: 1000
"""

from maskbench.contract.resources import require_memory


def solve(grid: list[list[int]]) -> int:
    require_memory(len(grid) * len(grid[0]) * (40 + (len(grid) + len(grid[0])) // 14))
    ways = [[0] * (len(grid[0]) + 1) for _ in range(len(grid) + 1)]  # with a border above and to the left
    ways[0][1] = 1
    for r, row in enumerate(grid, 1):
        for c, blocked in enumerate(row, 1):
            if not blocked:
                ways[r][c] = ways[r - 1][c] + ways[r][c - 1]
    return ways[-1][-1]
