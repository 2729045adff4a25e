"""What the race and asv time. Plain data: asv loads this file on its own, so it imports nothing of the project."""

import random
from typing import Any

Grid = list[list[int]]


def turned(grid: Grid) -> Grid:
    """Turned by 180 degrees: the same count, but a sweep meets the cells in the opposite order."""
    return [row[::-1] for row in reversed(grid)]


def walled(side: int) -> Grid:
    """Return a large room with few ways out. Its own counts are huge, although the answer is small."""
    rng = random.Random(side)
    grid = [[int(r > 2 and c < side - 2 and rng.random() < 0.05) for c in range(side)] for r in range(side)]
    for i in range(3, side):
        grid[i][side - 2] = 1  # the way to the goal is down the last column, entered in the first three rows
    return grid


WORKLOADS: dict[str, dict[str, Any]] = {
    "walled": {
        "description": "A large dead-end room and a small answer, as the judge allows; also turned by 180 degrees.",
        "inputs": lambda side: [(turned(walled(side)),), (walled(side),)],
        "sizes": (8, 10, 12, 25, 50, 100, 300, 1000),
        "full_sizes": (6, 8, 10, 12, 14, 25, 50, 100, 200, 400, 700, 1000, 2000),
        "ranked_size": 100,
    },
    "open": {
        "description": "No obstacles. Past 34 x 34 the answer outgrows 64 bits.",
        "inputs": lambda side: [([[0] * side for _ in range(side)],)],
        "sizes": (8, 10, 12, 25, 100, 300),
        "full_sizes": (6, 8, 10, 12, 14, 25, 34, 100, 200, 400, 700, 1000, 2000),
        "in_asv": False,  # the fixed-width variants refuse every size that is long enough to time
        "ranked_size": 100,
    },
}
