"""The dense table, compiled by Numba.

The same sweep as dense_array, visiting only the unused numbers of each mask.

Technique: dense table
Backend: numba
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 23
"""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from maskbench.contract.resources import require_memory

from ..rules import settled, word_target

UNREACHED = -1


@njit("boolean(int64[::1], int64)", cache=True)
def _splits(nums: NDArray[np.int64], target: int) -> bool:
    full = (1 << len(nums)) - 1
    filled = np.full(full + 1, UNREACHED)  # by mask of used numbers
    filled[0] = 0
    for used in range(full):
        unused = 0 if filled[used] == UNREACHED else full ^ used
        while unused:
            level = filled[used] + nums[trailing_zeros(unused)]
            if level <= target:
                filled[used | unused & -unused] = 0 if level == target else level
            unused &= unused - 1
    return bool(filled[full] == 0)


def solve(nums: NDArray[np.int64], k: int) -> bool:
    if (answer := settled(nums.tolist(), k)) is not None:
        return answer
    require_memory(8 << len(nums))
    return bool(_splits(nums, word_target(nums.tolist(), k)))
