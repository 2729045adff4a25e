"""Bottom-up and vectorised: all reached masks with the same count of used numbers at once.

NumPy does the looping over masks, and Python only that over layers and numbers.

Technique: layers
Backend: numpy
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 22
"""

import numpy as np
from numpy.typing import NDArray

from maskbench.contract.resources import require_memory

from ..rules import settled, word_target

UNREACHED = -1


def solve(nums: NDArray[np.int64], k: int) -> bool:
    if (answer := settled(nums.tolist(), k)) is not None:
        return answer
    require_memory(20 << len(nums))
    target = word_target(nums.tolist(), k)
    sizes = np.bitwise_count(np.arange(1 << len(nums)))
    filled = np.full(1 << len(nums), UNREACHED)  # by mask of used numbers
    filled[0] = 0
    for size in range(len(nums)):
        layer = np.flatnonzero(sizes == size)
        layer = layer[filled[layer] != UNREACHED]
        levels = filled[layer]
        for index, number in enumerate(nums):
            fits = (layer >> index & 1 == 0) & (levels + number <= target)
            filled[layer[fits] | 1 << index] = (levels[fits] + number) % target
    return bool(filled[-1] == 0)
