"""Bottom-up and vectorised: all positions with the same count of used numbers at once.

It solves every position, wanted or not, but NumPy does the looping.

Technique: layers
Backend: numpy
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 22
"""

import numpy as np

from maskbench.contract.resources import require_memory

from ..rules import settled


def solve(max_choosable: int, desired_total: int) -> bool:
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    require_memory(12 << max_choosable)
    sums = np.zeros(1, np.int16)  # by mask of used numbers
    sizes = np.zeros(1, np.int8)
    for number in range(1, max_choosable + 1):
        sums = np.concatenate([sums, sums + number])
        sizes = np.concatenate([sizes, sizes + 1])
    lost = sums >= desired_total
    sizes[lost] = -1  # finished games belong to no layer
    for size in range(max_choosable - 1, -1, -1):
        layer = np.flatnonzero(sizes == size)
        wins = np.zeros(len(layer), np.bool_)
        for bit in range(max_choosable):
            wins |= lost[layer | 1 << bit]  # a used number leads back to the position itself, not yet marked lost
        lost[layer] = ~wins
    return not lost[0]
