"""Extend a path to the nearest cities first, and drop it once it cannot beat the best tour so far.

The bound adds the cheapest way out of each city still to be left. How much that prunes depends on the costs.

Technique: branch and bound
Backend: python
Time: O(n!)
Memory: O(n^2)
Comfortable size: 12
"""

from ..rules import require_few_cities


def solve(costs: list[list[int]]) -> int:
    n = len(costs)
    if n == 1:
        return 0
    require_few_cities(costs)
    nearest = [sorted((b for b in range(n) if b != a), key=costs[a].__getitem__) for a in range(n)]
    cheapest = [costs[a][nearest[a][0]] for a in range(n)]

    def best_tour(visited: int, last: int, bound: int, best: int) -> int:
        if visited == (1 << n) - 1:
            return min(best, bound - cheapest[last] + costs[last][0])
        for city in nearest[last]:
            raised = bound - cheapest[last] + costs[last][city]
            if raised >= best:
                break
            if not visited >> city & 1:
                best = best_tour(visited | 1 << city, city, raised, best)
        return best

    return best_tour(1, 0, sum(cheapest), sum(costs[a - 1][a] for a in range(n)))
