"""One of the paths, or how far a path can get."""

from collections.abc import Iterator
from itertools import groupby

from .workloads import Grid


def explain(grid: Grid) -> Iterator[str]:
    reached = [[False] * (len(grid[0]) + 1) for _ in range(len(grid) + 1)]  # index -1 is outside the grid
    for row, cells in enumerate(grid):
        for column, blocked in enumerate(cells):
            reached[row][column] = not blocked and (
                row == column == 0 or reached[row - 1][column] or reached[row][column - 1]
            )
    row, column, steps = len(grid) - 1, len(grid[0]) - 1, []
    if not reached[row][column]:
        rows = sum(map(any, reached))
        yield (
            f"No path reaches the end. They reach {rows} of the {len(grid)} rows." if rows else "The start is blocked."
        )
        return
    while row or column:
        steps.append("down" if reached[row - 1][column] else "right")
        row, column = (row - 1, column) if steps[-1] == "down" else (row, column - 1)
    for step in reversed(steps):  # walking the path checks it
        row, column = (row + 1, column) if step == "down" else (row, column + 1)
        assert not grid[row][column]
    assert not grid[0][0] and (row, column) == (len(grid) - 1, len(grid[0]) - 1)
    runs = ", ".join(f"{way} {len(list(run))}" for way, run in groupby(reversed(steps)))
    yield f"One of the paths: {runs or 'stay put'}"
