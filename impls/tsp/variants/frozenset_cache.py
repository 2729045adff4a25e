"""Held-Karp, with functools.cache on the last city and a frozenset of those left.

It reads like the recurrence, but each step builds and hashes a whole set.

Technique: cached function
Backend: python
Time: O(n^3 2^n)
Memory: O(n^2 2^n)
Comfortable size: 14
"""

from functools import cache

from maskbench.contract.resources import require_memory


def solve(costs: list[list[int]]) -> int:
    if len(costs) == 1:
        return 0
    require_memory(200 * len(costs) << len(costs))

    @cache
    def way_home(last: int, left: frozenset[int]) -> int:
        if not left:
            return costs[last][0]
        return min([costs[last][city] + way_home(city, left - {city}) for city in left])

    length = way_home(0, frozenset(range(1, len(costs))))
    way_home.cache_clear()  # the function refers to itself, so its cache would wait for the garbage collector
    return length
