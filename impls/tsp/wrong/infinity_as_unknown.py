"""Let infinity mean "not yet computed". It also means "no path", so those states are searched again and again.

Verdict: timeout
"""

from math import inf


def solve(costs: list[list[int]]) -> int:
    n = len(costs)
    best = {(1, 0): 0.0}

    def path(visited: int, last: int) -> float:
        """Return the shortest path from city 0. There is none once that has been taken out of `visited`."""
        if best.get((visited, last), inf) == inf:
            before = visited ^ 1 << last
            lengths = [path(before, city) + costs[city][last] for city in range(n) if before >> city & 1]
            best[visited, last] = min(lengths, default=inf)
        return best[visited, last]

    return int(min(path((1 << n) - 1, last) + costs[last][0] for last in range(1, n)))
