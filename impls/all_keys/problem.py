"""The shortest walk that collects every key (LeetCode 864)."""

import math
import random
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, permutations
from string import ascii_lowercase
from typing import Any

from maskbench.contract import Args, Integer, Judge, ListOf, Parameter, Problem, Text, workloads_from

from .workloads import WORKLOADS, chain, scattered

LONGEST_SIDE = 4000
GRID = ListOf(Text(), longest=LONGEST_SIDE, may_be_empty=False)
_KEY, _STRAY = re.compile("[a-z]"), re.compile("[^a-zA-Z@]")


def reference(grid: list[str]) -> int:
    """Try every order of the keys, growing the set of reachable places a move at a time. No masks, and no queue."""
    cells = {(row, column): cell for row, line in enumerate(grid) for column, cell in enumerate(line)}
    places = {cell: place for place, cell in cells.items()}

    def distance(start: str, end: str, held: str) -> float:
        free = [place for place, cell in cells.items() if cell in ".@" or cell.islower() or cell.lower() in held]
        reached = {places[start]}
        for moves in range(len(free)):
            if places[end] in reached:
                return moves
            reached = {place for place in free if any(math.dist(place, other) <= 1 for other in reached)}
        return math.inf

    orders = ("@" + "".join(order) for order in permutations(filter(str.islower, places)))
    best = min(sum(distance(a, b, order[: order.index(b)]) for a, b in pairwise(order)) for order in orders)
    return -1 if best == math.inf else int(best)


def _marks(grid: list[str]) -> str:
    """Return every cell that is neither floor nor wall."""
    return "".join(grid).encode(errors="replace").translate(None, b".#").decode()


def validate(grid: Any) -> Args:
    grid = GRID.validate("grid", grid)
    if len(set(map(len, grid))) > 1:
        row = next(row for row, line in enumerate(grid) if len(line) != len(grid[0]))
        raise ValueError(f"grid is ragged: grid[{row}] has length {len(grid[row])}, not {len(grid[0])}")
    if len(grid[0]) > LONGEST_SIDE:
        raise ValueError(f"grid has more than {LONGEST_SIDE} columns")
    marks = _marks(grid)
    if stray := _STRAY.search(marks):
        raise ValueError(f"grid holds {stray[0]!r}, and a cell must be . or # or @ or a letter")
    if marks.count("@") != 1:
        raise ValueError(f"grid must have one @ to start from, and has {marks.count('@')}")
    keys = _KEY.findall(marks)
    if len(set(keys)) < len(keys):
        raise ValueError(f"grid has the key {max(ascii_lowercase, key=marks.count)} more than once")
    return (grid,)


def key_count(grid: list[str]) -> int:
    return sum(map(str.islower, _marks(grid)))


def allows(grid: list[str]) -> bool:
    """Return whether the judge allows the grid. Its keys are the first few letters, and each has one lock."""
    keys = ascii_lowercase[: key_count(grid)]
    is_small = len(grid) <= 30 and len(grid[0]) <= 30 and 1 <= len(keys) <= 6
    return is_small and sorted(_marks(grid)) == sorted("@" + keys + keys.upper())


def _random_grid(marks: str, height: int, width: int, rng: random.Random, one_wall_in: int = 6) -> Args:
    cells = ["#" if rng.randrange(one_wall_in) == one_wall_in - 1 else "." for _ in range(height * width - len(marks))]
    for mark in marks:
        cells.insert(rng.randint(0, len(cells)), mark)
    return (["".join(cells[row * width : (row + 1) * width]) for row in range(height)],)


def _with_keys(keys: int, rng: random.Random, longest: int, one_wall_in: int = 6) -> Args:
    height = rng.randint(1, longest)
    narrowest = math.ceil((2 * keys + 1) / height)
    width, letters = rng.randint(narrowest, max(narrowest, longest)), ascii_lowercase[:keys]
    return _random_grid("@" + letters + letters.upper(), height, width, rng, one_wall_in)


def _filling_the_largest_grid(keys: int, rng: random.Random, side: int = 30) -> Args:
    """Keys near the start of an open grid spread every set of them at once. One winding corridor is longest."""
    is_winding = rng.randrange(4) == 0
    rows = [["."] * side for _ in range(side)]
    for row in range(1, side, 2) if is_winding else ():
        rows[row] = ["#"] * side
        rows[row][row // 2 % 2 * (side - 1)] = "."
    free = [(row, column) for row in range(side) for column in range(side) if rows[row][column] == "."]
    start = free.pop(rng.randrange(len(free)))
    free.sort(key=lambda cell: math.dist(cell, start))
    near, letters = 0 if is_winding else rng.randint(keys - 2, keys), ascii_lowercase[:keys]
    rows[start[0]][start[1]] = "@"
    for place, mark in enumerate(letters + letters.upper()):
        row, column = free.pop(rng.randrange(min(len(free), 4 * keys if place < near else side * side)))
        rows[row][column] = mark
    return (["".join(row) for row in rows],)


def generate(keys: int, rng: random.Random) -> Args:
    """Few keys get a cramped grid, where the locks are in the way and there is often just one route.

    More keys may get the judge's largest grid, in a shape that makes a search widest or longest.
    """
    if keys >= 5 and rng.randrange(2):
        return _filling_the_largest_grid(keys, rng)
    return _with_keys(keys, rng, 5 if keys < 5 else 30, rng.choice((3, 6, 20)))


def _seeded(key_counts: Iterable[int], longest: int, each: int) -> Iterator[Args]:
    rng = random.Random(864)
    return (_with_keys(keys, rng, longest) for keys in key_counts for _ in range(each))


def _unusual() -> Iterator[Args]:
    """Yield grids past the judge's rules: any letters, keys with no lock, and locks that repeat or have no key."""
    rng = random.Random(864)
    return (_random_grid(marks, 3, 4, rng) for marks in ("@", "@z", "@zZZ", "@xcQX", "@bmzMM") for _ in range(6))


def edge_cases() -> Iterator[tuple[Args, int]]:
    yield from (((["@"],), 0), ((["@Aa"],), -1), ((["@aA"],), 1), ((["@#aA"],), -1), ((list("@aA"),), 1))
    yield (["Bb.A@.a"],), 7  # back over its own steps, and over the start
    yield (["bA@a", "B###"],), 4  # the left edge does not join the right
    yield ([".@.", "aA.", "###"],), 2


def edge_name(grid: list[str]) -> str | None:
    return "a single row or column" if len(grid) == 1 or len(grid[0]) == 1 else None


PROBLEM = Problem(
    title="All keys",
    statement="How few moves collect every key, starting from @? A # is a wall, a small letter is a key, and its "
    "capital is a lock that only the key opens. The answer is -1 if it cannot be done.",
    parameters=(Parameter("grid", GRID),),
    answer=Integer(),
    example=((["@.a..", "###.#", "b.A.B"],), 8),
    validator=validate,
    reference=reference,
    small_inputs=lambda: [*_seeded((1, 2, 3), 4, 30), *_unusual()],
    edge_cases=edge_cases,
    edge_name=edge_name,
    larger_inputs=lambda: [
        *_seeded((2, 3, 4, 5, 6), 8, 6),
        *_seeded((1, 2, 3), 70, 3),
        *_seeded((7, 8, 9, 10, 12), 9, 2),
        *((make(keys, 1),) for keys in (4, 9, 13) for make in (scattered, chain)),
    ],
    generate=generate,
    size_name="keys",
    sizer=key_count,
    sort_key=lambda grid: (len(grid) * len(grid[0]), grid),
    growth="exponential",
    workloads=workloads_from(WORKLOADS),
    story=("key_orders", "mask_search", "dense_visited", "cython_dense", "cython_key_graph", "cython_best_first"),
    defaults=("cython_best_first", "cython_dense", "dijkstra"),
    judge=Judge(
        method="shortestPathAllKeys",
        allows=allows,
        inputs=lambda: [
            *(args for args, _ in edge_cases() if allows(*args)),
            *_seeded((1, 2, 3), 5, 25),
            *_seeded((4, 5, 6), 9, 12),
        ],
        quick_sizes=range(1, 5),
        hardest=lambda: [(scattered(6),), (chain(6),), *_seeded((6,), 30, 2)],
        as_stdin=lambda grid: f"{len(grid)} {len(grid[0])}\n" + "".join(f"{row}\n" for row in grid),
    ),
)
