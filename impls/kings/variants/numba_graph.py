"""The transition graph, compiled by Numba.

Counts stick at the largest 64-bit value instead of wrapping, and an answer that got there is refused.

Technique: transition graph
Backend: numba
Time: O(2.62^n + n k 2^n)
Memory: O(2^n + k 1.62^n)
Comfortable size: 13
"""

import numpy as np
from numba import njit

from maskbench.contract.resources import WORD_MAX, exact_word, require_memory

from ..rules import graph_bytes, settled


@njit(inline="always")
def _add(a: np.uint64, b: np.uint64) -> np.uint64:
    return np.uint64(WORD_MAX) if a + b < a else a + b


@njit("uint64(int64, int64)", cache=True)
def _count(n: int, k: int) -> np.uint64:
    states = [mask for mask in range(1 << n) if not mask & mask << 1]
    starts, graph = [0], []
    for state in states:
        for i, other in enumerate(states):
            if not other & (state | state << 1 | state >> 1):
                graph.append(i)
        starts.append(len(graph))
    above = np.zeros((len(states), k + 1), np.uint64)
    above[0, 0] = 1
    for _ in range(n):
        here = np.zeros_like(above)
        for j, state in enumerate(states):
            kings = 0
            while state:
                state, kings = state & (state - 1), kings + 1
            for placed in range(kings, k + 1):
                ways = np.uint64(0)
                for edge in range(starts[j], starts[j + 1]):
                    ways = _add(ways, above[graph[edge], placed - kings])
                here[j, placed] = ways
        above = here
    total = np.uint64(0)
    for ways in above[:, k]:
        total = _add(total, ways)
    return total


def solve(n: int, k: int) -> int:
    if (answer := settled(n, k)) is not None:
        return answer
    require_memory(graph_bytes(n, 16) + 20 * (k + 1) * 1.62**n)
    return exact_word(int(_count(n, k)))
