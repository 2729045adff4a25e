"""Unique paths through a grid with obstacles (LeetCode 63)."""

import random
from collections.abc import Iterator
from itertools import combinations, product
from math import comb

from maskbench.contract import Args, Integer, Judge, ListOf, Parameter, Problem, workloads_from

from .workloads import WORKLOADS, Grid, turned, walled

ROW = ListOf(Integer(0, 1), longest=4000, may_be_empty=False)
GRID = ListOf(ROW, longest=4000, may_be_empty=False, rectangular=True)


def reference(grid: Grid) -> int:
    """Walk every arrangement of the steps, with no recurrence."""
    steps = len(grid) + len(grid[0]) - 2
    count = 0
    for downs in combinations(range(steps), len(grid) - 1):
        rows = [sum(down < step for down in downs) for step in range(steps + 1)]
        count += not any(grid[row][step - row] for step, row in enumerate(rows))
    return count


def _every_grid(most_cells: int) -> Iterator[Args]:
    for rows, columns in product(range(1, most_cells + 1), repeat=2):
        if rows * columns <= most_cells and max(rows, columns) <= 6:
            for cells in product((0, 1), repeat=rows * columns):
                yield ([list(cells[r * columns : (r + 1) * columns]) for r in range(rows)],)


def _open(rows: int, columns: int) -> Grid:
    return [[0] * columns for _ in range(rows)]


def _scattered(sides: tuple[int, ...], density: float) -> Iterator[Args]:
    rng = random.Random(63)
    for side in sides:
        grid = [[int(rng.random() < density) for _ in range(side)] for _ in range(rng.randint(side // 2, side))]
        grid[0][0] = grid[-1][-1] = 0
        yield from ((grid,), (turned(grid),))


def _rooms(*sides: int) -> list[Args]:
    return [(grid,) for side in sides for grid in (walled(side), turned(walled(side)))]


def _with_one_sure_path(side: int, rng: random.Random) -> Args:
    """Draw a large grid with so many obstacles that it has few paths. An open corner gives a dead end a huge count."""
    rows, corner = rng.randint(side // 2, side), rng.choice((0, side // 3))
    grid = [[int(rng.randrange(5) < 3) for _ in range(side)] for _ in range(rows)]
    for row in range(1, corner + 1):  # walled in below and on the right, and the path goes round it
        grid[row][: corner + 1] = [int(row == corner)] * corner + [1]
    grid[0][: corner + 2] = [0] * (corner + 2)
    row, column = 0, corner + 1
    for is_down in rng.sample([True] * (rows - 1) + [False] * (side - 1 - column), rows + side - 2 - column):
        row, column = row + is_down, column + (not is_down)
        grid[row][column] = 0
    return (grid,)


def generate(side: int, rng: random.Random) -> Args:
    """Draw a grid. Most have a few rows, since a large open square has more paths than the judge allows."""
    if side > 17 and rng.randrange(3) == 0:
        return _with_one_sure_path(side, rng)
    rows, one_in = rng.randint(1, min(side, 17)), rng.choice((3, 5, 8, 20))
    grid = [[int(rng.randrange(one_in) == one_in - 1) for _ in range(side)] for _ in range(rows)]
    if rng.randrange(4):  # or many would have no path, for the plainest of reasons
        grid[0][0] = grid[-1][-1] = 0
    return ([list(column) for column in zip(*grid, strict=True)] if rng.randrange(2) else grid,)


def edge_cases() -> Iterator[tuple[Args, int]]:
    # The squares lie on either side of where the answer outgrows int32, float64, int64 and uint64.
    for rows, columns in ((1, 100), (100, 1), (2, 100), *((side, side) for side in (10, 17, 18, 30, 34, 35, 100))):
        yield (_open(rows, columns),), comb(rows + columns - 2, rows - 1)
    for side in (10, 100):
        blocked_end = _open(side, side)
        blocked_end[-1][-1] = 1
        yield from (((blocked_end,), 0), ((turned(blocked_end),), 0))
        yield from ((args, 1 + (side - 1) + comb(side, 2)) for args in _rooms(side))  # by the row it leaves in


def edge_name(grid: Grid) -> str | None:
    if grid[0][0] or grid[-1][-1]:
        return f"a blocked {'start' if grid[0][0] else 'end'}, which has no path"
    if len(grid) == 1 or len(grid[0]) == 1:
        return "a single cell" if len(grid) == len(grid[0]) else "a single row or column"
    return None


def size_of(grid: Grid) -> int:
    return max(len(grid), len(grid[0]))


def allows(grid: Grid) -> bool:
    ways = [1] + [0] * len(grid[0])  # the last entry stays 0, for the first column to read
    for row in grid if size_of(grid) <= 100 else []:
        for column, blocked in enumerate(row):
            ways[column] = 0 if blocked else ways[column] + ways[column - 1]
    return size_of(grid) <= 100 and ways[-2] <= 2e9


def as_stdin(grid: Grid) -> str:
    return f"{len(grid)} {len(grid[0])}\n" + "".join(" ".join(map(str, row)) + "\n" for row in grid)


PROBLEM = Problem(
    title="Unique paths",
    statement="How many paths of steps right and down cross a grid from top left to bottom right, avoiding obstacles?",
    parameters=(Parameter("grid", GRID, aliases=("obstacleGrid",)),),
    answer=Integer(),
    example=(([[0, 0, 0], [0, 1, 0], [0, 0, 0]],), 2),
    reference=reference,
    small_inputs=lambda: _every_grid(9),
    edge_cases=edge_cases,
    edge_name=edge_name,
    larger_inputs=lambda: [*_scattered((5, 7, 9, 12, 20, 33, 64, 65, 150), 0.1), *_rooms(40, 200)],
    generate=generate,
    size_name="side",
    sizer=size_of,
    workloads=workloads_from(WORKLOADS),
    story=("recursion", "dict_memo", "rolling_row", "cython_row", "cython_limbs"),
    defaults=("cython_limbs",),
    counted_size=10,
    judge=Judge(
        method="uniquePathsWithObstacles",
        allows=allows,
        inputs=lambda: [*_every_grid(9), *_scattered((5, 6, 7, 8, 9, 10), 0.1), (_open(1, 100),), (_open(100, 1),)],
        quick_sizes=range(3, 8),
        hardest=lambda: [(_open(17, 18),), (_open(100, 7),), *_rooms(100)],
        as_stdin=as_stdin,
        sound_memo="dict_memo",
        most_calls=lambda grid: 2 * (len(grid) + 1) * (len(grid[0]) + 1),
    ),
)
