"""The tutorial's suggested improvement: work out the compatible pairs of rows once.

Only 2^n or so of the 2.62^n pairs are compatible, and the inner loop now visits those alone.

Technique: transition graph
Backend: python
Time: O(2.62^n + n k 2^n)
Memory: O(2^n + n k 1.62^n)
Comfortable size: 13
"""

from maskbench.contract.resources import require_memory

from ..rules import compatible_rows, graph_bytes, row_states, settled


def solve(n: int, k: int) -> int:
    if (answer := settled(n, k)) is not None:
        return answer
    require_memory(graph_bytes(n, 40))
    states = row_states(n, 60 * (n + 1) * (k + 1))
    graph = compatible_rows(states)
    dp = [[[0] * (k + 1) for _ in states] for _ in range(n + 1)]
    dp[0][0][0] = 1
    for row in range(1, n + 1):
        for j, state in enumerate(states):
            kings = state.bit_count()
            for placed in range(kings, k + 1):
                for i in graph[j]:
                    dp[row][j][placed] += dp[row - 1][i][placed - kings]
    return sum(ways[k] for ways in dp[n])
