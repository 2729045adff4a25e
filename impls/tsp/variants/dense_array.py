"""Held-Karp bottom-up, in a list indexed by the mask of visited cities.

There is no hashing and no recursion. The tour starts at the last city, which the masks leave out.

Technique: dense table
Backend: python
Time: O(n^2 2^n)
Memory: O(n 2^n)
Comfortable size: 16
"""

from maskbench.contract.resources import require_memory


def solve(costs: list[list[int]]) -> int:
    home = len(costs) - 1
    if home == 0:
        return 0
    require_memory(30 * home << home)
    best = [[0] * home for _ in range(1 << home)]  # by mask of visited cities, then by the last of them
    for visited in range(1, 1 << home):
        cities = [city for city in range(home) if visited >> city & 1]
        for last in cities:
            before = best[visited ^ 1 << last]
            lengths = [before[city] + costs[city][last] for city in cities if city != last]
            best[visited][last] = min(lengths) if lengths else costs[home][last]
    return min(best[-1][last] + costs[last][home] for last in range(home))
