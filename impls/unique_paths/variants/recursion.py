"""Plain recursion: the paths from a cell are those from its right plus those from below.

With no memo it walks every path, and every dead end, one at a time.

Technique: recursion
Backend: python
Time: O(4^n / sqrt(n))
Memory: O(n)
Comfortable size: 12
"""

from ..rules import require_stack_for


def _paths(row: int, column: int, grid: list[list[int]]) -> int:
    if row == len(grid) or column == len(grid[0]) or grid[row][column]:
        return 0
    if row == len(grid) - 1 and column == len(grid[0]) - 1:
        return 1
    return _paths(row + 1, column, grid) + _paths(row, column + 1, grid)


def solve(grid: list[list[int]]) -> int:
    require_stack_for(grid)
    return _paths(0, 0, grid)
