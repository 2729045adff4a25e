"""The classic tutorial solution: fill dp[row][state][kings], testing every pair of states in the innermost loop.

The same pairs are tested again for every row and every count of kings.

Technique: row pairs
Backend: python
Time: O(n k 2.62^n)
Memory: O(n k 1.62^n)
Comfortable size: 10
"""

from ..rules import row_states, settled


def solve(n: int, k: int) -> int:
    if (answer := settled(n, k)) is not None:
        return answer
    states = row_states(n, 60 * (n + 1) * (k + 1))
    dp = [[[0] * (k + 1) for _ in states] for _ in range(n + 1)]
    dp[0][0][0] = 1
    for row in range(1, n + 1):
        for j, state in enumerate(states):
            kings = state.bit_count()
            for placed in range(kings, k + 1):
                for i, above in enumerate(states):
                    if not above & (state | state << 1 | state >> 1):
                        dp[row][j][placed] += dp[row - 1][i][placed - kings]
    return sum(ways[k] for ways in dp[n])
