"""Branch and cut: bound every tour by a linear programme, and decide one road at a time where that leaves a gap.

It has no table of sets, so its cost follows how hard the tour is, and not how many cities it has.

Technique: branch and cut
Backend: cython
Time: O(2^n) at worst
Memory: O(n^4) at worst
Comfortable size: 26
Takes: lists
"""

from math import inf

from .._kernel import tour_by_cuts
from .._reductions import with_capped_costs
from ..rules import length_of


def _shortest_length(list costs):
    return length_of(tour_by_cuts(costs, inf), costs)


def solve(list costs):
    return with_capped_costs(costs, _shortest_length)
