"""Treat a huge cost as a missing road. Then branch and cut, and fill Held-Karp's layers only if that takes too long.

A cost such as 10^18 would spoil the bound and outgrow every lane. Capped just above any ordinary tour, it does neither.

Technique: capped costs, then cuts or layers
Backend: cython
Time: O(n^2 2^n / 16)
Memory: O(sqrt(n) 2^n)
Comfortable size: 26
Threads: many
Takes: lists
"""

from .._kernel import shortest_length, tour_by_cuts
from .._reductions import has_a_free_tour, levelled, with_capped_costs
from ..rules import MOST_CITIES, length_of, work_for_cuts

from maskbench.contract.resources import OutOfRange

cdef enum:
    LARGEST_PLAIN_COST = 1 << 14
    MOST_CITIES_OF_A_SHORT_JOB = 15
    FIRST_WORK_FOR_A_CITY_CUBED = 100
    NARROW_SEARCH = 64


cdef bint has_small_costs(list costs):
    """These fit the narrowest lanes as they are, and this is far quicker than looking for a gap."""
    for row in costs:
        for cost in <list>row:
            if not 0 <= cost <= LARGEST_PLAIN_COST:
                return False
    return True


def _by_cuts(list costs, work):
    try:
        tour = tour_by_cuts(costs, work)
    except OutOfRange:  # the layers take larger costs
        return None
    return length_of(tour, costs) if tour else None


def _past_the_layers(list costs):
    level, taken_off = levelled(costs)
    if has_a_free_tour(level):
        return taken_off
    if tour := tour_by_cuts(costs, work_for_cuts(len(costs))):
        return length_of(tour, costs)
    raise OutOfRange("a search by cuts did not settle it in the time that it is given")


def _by_cuts_or_layers(list costs):
    """Most tours need few cuts. Of the rest, a narrow search of the layers settles those that are nearly symmetric."""
    cities = len(costs)
    if cities > MOST_CITIES:
        return _past_the_layers(costs)
    if cities <= MOST_CITIES_OF_A_SHORT_JOB:
        return shortest_length(costs)
    length = _by_cuts(costs, FIRST_WORK_FOR_A_CITY_CUBED * cities**3)
    if length is None:
        length = shortest_length(costs, NARROW_SEARCH, fills_layers=False)
    if length is None:
        length = _by_cuts(costs, work_for_cuts(cities))
    return shortest_length(costs) if length is None else length


def solve(list costs):
    return _by_cuts_or_layers(costs) if has_small_costs(costs) else with_capped_costs(costs, _by_cuts_or_layers)
