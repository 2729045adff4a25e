"""Read the step home from the first row. That is right only if costs are the same in both directions.

Verdict: wrong
"""

from functools import cache


def solve(costs: list[list[int]]) -> int:
    @cache
    def way_home(last: int, left: int) -> int:
        cities = (city for city in range(len(costs)) if left >> city & 1)
        lengths = (costs[last][city] + way_home(city, left ^ 1 << city) for city in cities)
        return min(lengths, default=costs[0][last])

    return way_home(0, (1 << len(costs)) - 2)
