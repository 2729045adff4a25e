"""A shortest route, or the keys that cannot be reached."""

from collections.abc import Callable, Iterator
from itertools import groupby

MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
Place = tuple[int, int]
Solve = Callable[[list[str]], int]


def _step(grid: list[str], place: Place, move: str, held: set[str]) -> Place | None:
    row, column = place[0] + MOVES[move][0], place[1] + MOVES[move][1]
    cell = grid[row][column] if 0 <= row < len(grid) and 0 <= column < len(grid[0]) else "#"
    return None if cell == "#" or (cell.isupper() and cell.lower() not in held) else (row, column)


def _ways_to_new_keys(grid: list[str], start: Place, held: set[str]) -> Iterator[tuple[Place, list[str]]]:
    """Yield the way to each new key, the nearest first. None of them passes over another new key."""
    came_from: dict[Place, tuple[Place, str] | None] = {start: None}
    queue = [start]
    for place in queue:
        if (cell := grid[place[0]][place[1]]).islower() and cell not in held:
            moves, back = [], place
            while link := came_from[back]:
                back = link[0]
                moves.append(link[1])
            yield place, moves[::-1]
            continue
        for move in MOVES:
            if (after := _step(grid, place, move, held)) and after not in came_from:
                came_from[after] = place, move
                queue.append(after)


def _as_it_stands(grid: list[str], place: Place, held: set[str]) -> list[str]:
    """Return the same puzzle from here on. The keys that are held, and their locks, become floor."""
    floor = str.maketrans(dict.fromkeys(("@", *held, *map(str.upper, held)), "."))
    rows = [row.translate(floor) for row in grid]
    rows[place[0]] = f"{rows[place[0]][: place[1]]}@{rows[place[0]][place[1] + 1 :]}"
    return rows


def explain(grid: list[str], *, solve: Solve) -> Iterator[str]:
    keys, held = set(filter(str.islower, "".join(grid))), set[str]()
    place, left = divmod("".join(grid).index("@"), len(grid[0])), solve(grid)
    if left < 0:
        while new := {grid[row][column] for (row, column), _ in _ways_to_new_keys(grid, place, held)}:
            held |= new
        assert keys - held
        yield f"These keys cannot be reached: {', '.join(sorted(keys - held))}."
        return
    lines = []
    while held != keys:
        # Go to any key from which the rest can still be done in the moves that are left.
        for end, moves in _ways_to_new_keys(grid, place, held):
            key = grid[end[0]][end[1]]
            if len(moves) + solve(_as_it_stands(grid, end, held | {key})) == left:
                break
        for move in moves:  # walking the route checks it
            after = _step(grid, place, move, held)
            assert after
            place = after
        held, left = held | {grid[place[0]][place[1]]}, left - len(moves)
        lines.append(f"To key {key}: " + ", ".join(f"{way} {len(list(run))}" for way, run in groupby(moves)))
    assert left == 0
    yield from lines or ["There is no key to collect."]
