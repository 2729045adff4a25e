"""Measure every order of the cities.

Tours that share most of their steps are each added up from nothing.

Technique: brute force
Backend: python
Time: O(n!)
Memory: O(n)
Comfortable size: 9
"""

from itertools import pairwise, permutations

from ..rules import require_few_cities


def solve(costs: list[list[int]]) -> int:
    if len(costs) == 1:
        return 0
    require_few_cities(costs)
    orders = permutations(range(1, len(costs)))
    return min(sum(costs[a][b] for a, b in pairwise((0, *order, 0))) for order in orders)
