"""The transition graph, vectorised: one gather and one segmented sum for each row.

Counts are held in 32-bit limbs, so they are exact at any size.

Technique: transition graph
Backend: numpy
Time: O(2.62^n + n^3 k 2^n)
Memory: O(2.62^n + k 2^n)
Comfortable size: 16
"""

import numpy as np

from maskbench.contract.resources import require_memory

from ..rules import graph_bytes, row_states, settled


def solve(n: int, k: int) -> int:
    if (answer := settled(n, k)) is not None:
        return answer
    require_memory(graph_bytes(n, 16 + 8 * (k + 1)) + 13 * 2.62**n)
    states = np.array(row_states(n), np.int64)
    below, above = np.nonzero((states | states << 1 | states >> 1)[:, None] & states == 0)
    starts = np.searchsorted(below, np.arange(len(states)))
    # Where each (state, kings placed) reads its sum: as many columns back as the state has kings.
    columns = np.arange(k + 1) - np.bitwise_count(states).astype(np.int64)[:, None]
    limbs = [np.zeros((len(states), k + 1), np.int64)]
    limbs[0][0, 0] = 1
    for _ in range(n):
        carry = np.zeros_like(limbs[0])
        for i, limb in enumerate(limbs):
            sums = np.add.reduceat(limb[above], starts)
            sums = np.take_along_axis(sums, np.maximum(columns, 0), axis=1) * (columns >= 0) + carry
            limbs[i], carry = sums & 0xFFFFFFFF, sums >> 32
        if carry.any():
            limbs.append(carry)
    return sum(int(limb[:, k].sum()) << 32 * i for i, limb in enumerate(limbs))
