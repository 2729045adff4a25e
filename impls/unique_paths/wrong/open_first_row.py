"""Start every free cell of the first row with one path. Those beyond an obstacle have none.

Verdict: wrong
"""


def solve(grid: list[list[int]]) -> int:
    paths = [1 - blocked for blocked in grid[0]]
    for row in grid[1:]:
        for column, blocked in enumerate(row):
            paths[column] = 0 if blocked else paths[column] + (paths[column - 1] if column else 0)
    return paths[-1]
