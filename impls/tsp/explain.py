"""A shortest tour."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from .variants.cython_dense import solve  # type: ignore[import-not-found]
from .workloads import Costs


def _way_home(costs: Costs, last: int, left: list[int]) -> int:
    """The shortest path from `last` through `left` to city 0: a tour, once those two are merged into one city."""
    if not left:
        return costs[last][0]
    return int(solve(np.array([[costs[a][b] for b in (0, *left)] for a in (last, *left)])))


def tour_of(costs: Costs, length: int) -> list[int]:
    """Step to any city from which the rest can still be done in what is left of the shortest length."""
    tour, left = [0], list(range(1, len(costs)))
    while left:
        for city in sorted(left, key=costs[tour[-1]].__getitem__):
            others = [each for each in left if each != city]
            if costs[tour[-1]][city] + _way_home(costs, city, others) == length:
                break
        length -= costs[tour[-1]][city]
        tour, left = [*tour, city], others
    return [*tour, 0]


def explain(costs: Costs) -> Iterator[str]:
    if len(costs) == 1:
        yield "With one city there is nowhere to go."
        return
    length = _way_home(costs, 0, list(range(1, len(costs))))
    tour = tour_of(costs, length)
    steps = [costs[a][b] for a, b in pairwise(tour)]
    assert sorted(tour[1:]) == list(range(len(costs))) and tour[0] == tour[-1] and sum(steps) == length
    yield f"Tour, with the cities counted from 0: {' -> '.join(map(str, tour))}"
    yield f"{' + '.join(map(str, steps))} = {length}"
