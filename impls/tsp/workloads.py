"""What the race and asv time. Plain data: asv loads this file on its own, so it imports nothing of the project."""

import math
import random
from typing import Any

Costs = list[list[int]]


def random_costs(cities: int, seed: int = 0) -> Costs:
    rng = random.Random(100 * cities + seed)
    return [[0 if a == b else rng.randint(1, 999) for b in range(cities)] for a in range(cities)]


def plane(cities: int, seed: int = 0) -> Costs:
    """Return the distances between points in a square whose diagonal is below the judge's 1,000."""
    rng = random.Random(100 * cities + seed)
    points = [divmod(cell, 700) for cell in rng.sample(range(700 * 700), cities)]
    return [[round(math.dist(a, b)) for b in points] for a in points]


def missing_roads(cities: int, seed: int = 0, no_road: int = 10**18) -> Costs:
    """Return costs with roads missing. One tour of ordinary roads is kept, in a random order."""
    rng, costs = random.Random(100 * cities + seed), random_costs(cities, seed)
    tour = rng.sample(range(cities), cities)
    kept = {(tour[place - 1], city) for place, city in enumerate(tour)}
    for a, b in ((a, b) for a in range(cities) for b in range(cities) if a != b):
        if rng.random() < 0.6 and (a, b) not in kept:
            costs[a][b] = no_road
    return costs


_LADDER = {"sizes": (6, 8, 10, 12, 14, 17, 20, 22, 24), "full_sizes": range(6, 29), "ranked_size": 20}
WORKLOADS: dict[str, dict[str, Any]] = {
    "random": {
        "description": "Independent costs from 1 to 999, which differ by direction.",
        "inputs": lambda cities: [(random_costs(cities),)],
        **_LADDER,
    },
    "plane": {
        "description": "Rounded distances between random points in a square.",
        "inputs": lambda cities: [(plane(cities),)],
        **_LADDER,
    },
    "missing_roads": {
        "description": "Random costs, with 10^12 for no road on 60% of the pairs.",
        "inputs": lambda cities: [(missing_roads(cities, no_road=10**12),)],
        "sizes": (6, 9, 12, 16),
        "full_sizes": range(6, 25, 2),
        "ranked_size": 16,
        "in_asv": False,
    },
}
