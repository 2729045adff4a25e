"""Stop at the last city, without the step back to the first.

Verdict: wrong
"""

from functools import cache


def solve(costs: list[list[int]]) -> int:
    @cache
    def onwards(last: int, left: int) -> int:
        cities = (city for city in range(len(costs)) if left >> city & 1)
        return min((costs[last][city] + onwards(city, left ^ 1 << city) for city in cities), default=0)

    return onwards(0, (1 << len(costs)) - 2)
