"""Make the costs no larger than they need to be, and above all a huge one that people write for "no road"."""

from collections.abc import Callable
from itertools import pairwise
from math import gcd
from typing import NamedTuple

Costs = list[list[int]]
_LEAST_FACTOR_SAVED = 2
_SMALL_COST, _LEAST_FACTOR_LEVELLED = 2**32, 16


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
    """Turn the shortest length under the capped costs into the true one, or return None if its huge steps matter.

    Both tours take as few huge steps as can be. If the huge costs are all one, both then make the rest least.
    """
    huge_steps, rest = divmod(length, reduced.cap)
    if huge_steps and len(reduced.huge) > 1:
        return None
    extra = huge_steps * (reduced.huge[0] - reduced.least) if huge_steps else 0
    return len(reduced.costs) * reduced.least + extra + rest


class Levelled(NamedTuple):
    costs: Costs  # none is negative, and each row and each column has a 0
    taken_off: int  # of every tour


def levelled(costs: Costs) -> Levelled:
    """Take off each city's cheapest way out, and then its cheapest way in. Every tour pays each of those once."""
    taken_off = 0
    for _ in range(2):
        least = [min(row[:city] + row[city + 1 :]) for city, row in enumerate(costs)]
        rows = [[cost - each for cost in row] for row, each in zip(costs, least, strict=True)]
        costs, taken_off = list(map(list, zip(*rows, strict=True))), taken_off + sum(least)
        for city, row in enumerate(costs):
            row[city] = 0
    return Levelled(costs, taken_off)


def has_a_free_tour(costs: Costs) -> bool:
    """Return whether always going on to some new city at no cost makes a tour."""
    last, left = 0, set(range(1, len(costs)))
    while left and (following := next((city for city in left if not costs[last][city]), None)):
        left.remove(last := following)
    return not left and not costs[last][0]


def _in_small_numbers(costs: Costs, shortest_length: Callable[[Costs], int]) -> int:
    """Level large costs and divide out their common factor, since the kernels' bounds are sharp only in small ones."""
    largest = max(max(map(abs, row)) for row in costs)
    if largest < _SMALL_COST:
        return shortest_length(costs)
    level, taken_off = levelled(costs)
    if _LEAST_FACTOR_LEVELLED * max(map(max, level)) > largest:  # too little for the symmetry that it may cost
        level, taken_off = [[*row[:city], 0, *row[city + 1 :]] for city, row in enumerate(costs)], 0
    unit = gcd(*(gcd(*row) for row in level)) or 1
    return taken_off + unit * shortest_length([[cost // unit for cost in row] for row in level])


def with_capped_costs(costs: Costs, shortest_length: Callable[[Costs], int]) -> int:
    """Return the length of a shortest tour, from the capped costs wherever those settle it."""
    if len(costs) == 1:
        return 0
    reduced = capped(costs)
    length = true_length(reduced, _in_small_numbers(reduced.costs, shortest_length))
    return _in_small_numbers(costs, shortest_length) if length is None else length
