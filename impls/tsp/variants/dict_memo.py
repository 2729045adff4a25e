"""Held-Karp, memoised in a dict on the last city and the mask of those left.

The best way home does not depend on the order of the cities before, so n! paths become n 2^n states.

Technique: hash memo
Backend: python
Time: O(n^2 2^n)
Memory: O(n 2^n)
Comfortable size: 15
"""

from maskbench.contract.resources import require_memory


def _way_home(costs: list[list[int]], last: int, left: int, memo: dict[tuple[int, int], int]) -> int:
    if not left:
        return costs[last][0]
    if (last, left) not in memo:
        lengths = []
        for city, cost in enumerate(costs[last]):
            if left >> city & 1:
                lengths.append(cost + _way_home(costs, city, left ^ 1 << city, memo))
        memo[last, left] = min(lengths)
    return memo[last, left]


def solve(costs: list[list[int]]) -> int:
    if len(costs) == 1:
        return 0
    require_memory(50 * len(costs) << len(costs))
    return _way_home(costs, 0, (1 << len(costs)) - 2, {})
