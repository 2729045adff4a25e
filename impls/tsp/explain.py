"""A shortest tour."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import pairwise

from maskbench.contract import OutOfRange

from ._reductions import capped
from .rules import length_of, work_for_cuts
from .workloads import Costs

Solve = Callable[[Costs], int]


def _way_home(costs: Costs, last: int, left: list[int], solve: Solve) -> int:
    """Return the shortest path from `last` through `left` to city 0. It is a tour once those two are merged."""
    return solve([[costs[a][b] for b in (0, *left)] for a in (last, *left)]) if left else costs[last][0]


def tour_of(costs: Costs, length: int, solve: Solve) -> list[int]:
    """Step to any city from which the rest can still be done in what is left of the shortest length."""
    tour, left = [0], list(range(1, len(costs)))
    while left:
        for city in sorted(left, key=costs[tour[-1]].__getitem__):
            others = [each for each in left if each != city]
            if costs[tour[-1]][city] + _way_home(costs, city, others, solve) == length:
                break
        length -= costs[tour[-1]][city]
        tour, left = [*tour, city], others
    return [*tour, 0]


def _by_cuts(costs: Costs, length: int) -> list[int] | None:
    """Return a tour of this length from one search, which spares the many questions of `tour_of`."""
    with suppress(OutOfRange):
        # The kernel is built with the solver, which has been called by now.
        tour_by_cuts = import_module("._kernel", __package__).tour_by_cuts
        tour: list[int] | None = tour_by_cuts(capped(costs).costs, work_for_cuts(len(costs)))
        if tour and length_of(tour, costs) == length:
            return [*tour[tour.index(0) : -1], *tour[: tour.index(0) + 1]]
    return None


def explain(costs: Costs, *, solve: Solve) -> Iterator[str]:
    if len(costs) == 1:
        yield "With one city there is nowhere to go."
        return
    length = solve(costs)
    tour = _by_cuts(costs, length) or tour_of(costs, length, solve)
    steps = [costs[a][b] for a, b in pairwise(tour)]
    assert sorted(tour[1:]) == list(range(len(costs))) and tour[0] == tour[-1] and sum(steps) == length
    yield f"Tour, with the cities counted from 0: {' -> '.join(map(str, tour))}"
    yield f"{' + '.join(map(str, steps))} = {length}"
