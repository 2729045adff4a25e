"""What the race and asv time. Plain data: asv loads this file on its own, so it imports nothing of the project."""

import random
from string import ascii_lowercase
from typing import Any

SIDE = 30

Place = tuple[int, int]


def _rows(cells: dict[Place, str]) -> list[str]:
    return ["".join(cells[row, column] for column in range(SIDE)) for row in range(SIDE)]


def scattered(keys: int, seed: int = 0) -> list[str]:
    """Return a grid whose keys can all be reached with no lock opened, and so taken in any order."""
    rng = random.Random(100 * keys + seed)
    cells = {(row, column): "#" if rng.random() < 0.15 else "." for row in range(SIDE) for column in range(SIDE)}
    cells.update(zip(rng.sample(sorted(cells), keys), ascii_lowercase.upper(), strict=False))
    reached = [(SIDE // 2, SIDE // 2)]
    while cells[reached[0]] != ".":
        reached = [rng.choice(sorted(cells))]
    seen = set(reached)
    for row, column in reached:
        for place in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if cells.get(place) == "." and place not in seen:
                seen.add(place)
                reached.append(place)
    cells.update(zip(rng.sample(reached, keys + 1), "@" + ascii_lowercase, strict=False))
    return _rows(cells)


def chain(keys: int, seed: int = 0) -> list[str]:
    """Return a hall with alcoves along two sides. Each key lies behind the lock of the one before."""
    rng = random.Random(100 * keys + seed)
    cells = {(row, column): "." if 2 <= row < SIDE - 2 else "#" for row in range(SIDE) for column in range(SIDE)}
    alcoves = [(back, door, column) for back, door in ((0, 1), (SIDE - 1, SIDE - 2)) for column in range(0, SIDE, 2)]
    contents, doors = ascii_lowercase[:keys] + ".", "." + ascii_lowercase.upper()
    for (back, door, column), content, lock in zip(rng.sample(alcoves, keys + 1), contents, doors, strict=False):
        cells[back, column], cells[door, column] = content, lock
    cells[SIDE // 2, SIDE // 2] = "@"
    return _rows(cells)


def corridor(keys: int) -> list[str]:
    """Return a corridor whose start is among the keys. Their locks are out of the way at one end."""
    letters = ascii_lowercase[:keys]
    line = "".join(f"{mark}." for mark in (*letters[: keys // 3], "@", *letters[keys // 3 :]))
    return [line + letters.upper()]


WORKLOADS: dict[str, dict[str, Any]] = {
    "scattered": {
        "description": "A 30 x 30 grid with 15% walls, where the keys can be taken in any order.",
        "inputs": lambda keys: [(scattered(keys),)],
        "sizes": (2, 4, 6, 8, 11, 14),
        "full_sizes": range(2, 20),
        "ranked_size": 6,
    },
    "chain": {
        "description": "A 30 x 30 hall where each key lies behind the last one's lock, which forces their order.",
        "inputs": lambda keys: [(chain(keys),)],
        "sizes": (2, 4, 6, 10, 14, 26),
        "full_sizes": range(2, 27),
        "ranked_size": 6,
    },
    "corridor": {
        "description": "The keys in a row along a corridor, where few sets of them can ever be held.",
        "inputs": lambda keys: [(corridor(keys),)],
        "sizes": (2, 4, 6, 10, 14, 18),
        "full_sizes": range(2, 21),
        "ranked_size": 6,
        "in_asv": False,
    },
}
