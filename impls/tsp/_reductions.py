"""Make a huge cost, which people write for "no road", no larger than it needs to be."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

Costs = list[list[int]]
_LEAST_FACTOR_SAVED = 2


class Capped(NamedTuple):
    costs: Costs
    least: int  # taken off every cost
    cap: int  # in place of each huge cost, after that
    huge: list[int]  # the costs that were capped, in order


def capped(costs: Costs) -> Capped:
    """Needs two cities.

    Take the least cost off them all, and let the ordinary ones then reach `spread`. A tour of ordinary roads costs at
    most n * spread, so one huge step, even capped just above that, outweighs all the ordinary ones together.
    """
    count = len(costs)
    rows = [row[:city] + row[city + 1 :] for city, row in enumerate(costs)]
    values = sorted(set().union(*rows))
    least = values[0]

    def cap_above(ordinary: int) -> int:
        return count * (ordinary - least) + 1

    # Some city has no cheaper way out than this, so every tour takes such a step. Only the one largest cost may be
    # capped even then, since it cannot matter which of those steps a tour takes.
    needed = max(map(min, rows))
    gaps = ((below, above) for below, above in pairwise(values) if below >= needed or above == values[-1])
    wide = (below for below, above in gaps if above - least > _LEAST_FACTOR_SAVED * cap_above(below))
    largest_ordinary = next(wide, values[-1])
    cap = cap_above(largest_ordinary)
    lowered = [[min(cost - least, cap) for cost in row] for row in costs]
    for city, row in enumerate(lowered):
        row[city] = 0
    return Capped(lowered, least, cap, [value for value in values if value > largest_ordinary])


def true_length(reduced: Capped, length: int) -> int | None:
    """From the shortest tour of the capped costs. None if it needs huge steps, and which ones it takes matters.

    Both tours take as few huge steps as can be. If the huge costs are all one, both then make the rest least.
    """
    huge_steps, rest = divmod(length, reduced.cap)
    if huge_steps and len(reduced.huge) > 1:
        return None
    extra = huge_steps * (reduced.huge[0] - reduced.least) if huge_steps else 0
    return len(reduced.costs) * reduced.least + extra + rest


def with_capped_costs(costs: Costs, shortest_length: Callable[[Costs], int]) -> int:
    """Return the length of a shortest tour, from the capped costs wherever those settle it."""
    if len(costs) == 1:
        return 0
    reduced = capped(costs)
    length = true_length(reduced, shortest_length(reduced.costs))
    return shortest_length(costs) if length is None else length
