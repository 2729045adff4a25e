"""The same recursion, with a dict keyed by cell.

Each cell is counted once, and cells that the start cannot reach are never visited.

Technique: hash memo
Backend: python
Time: O(n^2)
Memory: O(n^2)
Comfortable size: 400
"""

from maskbench.contract.resources import require_memory

from ..rules import require_stack_for


def _paths(row: int, column: int, grid: list[list[int]], memo: dict[tuple[int, int], int]) -> int:
    if row == len(grid) or column == len(grid[0]) or grid[row][column]:
        return 0
    if row == len(grid) - 1 and column == len(grid[0]) - 1:
        return 1
    if (row, column) not in memo:
        memo[row, column] = _paths(row + 1, column, grid, memo) + _paths(row, column + 1, grid, memo)
    return memo[row, column]


def solve(grid: list[list[int]]) -> int:
    require_stack_for(grid)
    require_memory(len(grid) * len(grid[0]) * (200 + (len(grid) + len(grid[0])) // 14))
    return _paths(0, 0, grid, {})
