"""The table over masks, compiled by Numba.

Numba has no 128-bit integer, so each count is two words. That is enough for any table that fits in memory.

Technique: dense table
Backend: numba
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 24
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from maskbench.contract.resources import OutOfRange, require_memory

from ..rules import row_masks

MOST_ROWS = 34


@njit("uint64[::1](int64[::1])", cache=True)
def _count(allowed: NDArray[np.int64]) -> NDArray[np.uint64]:
    ways = np.zeros((1 << len(allowed), 2), np.uint64)  # by mask of taken columns: the low word and the high
    ways[0, 0] = 1
    for taken in range(1, len(ways)):
        row, rest = -1, taken
        while rest:  # the compiler makes this one instruction
            row, rest = row + 1, rest & (rest - 1)
        low, high, choices = np.uint64(0), np.uint64(0), taken & allowed[row]
        while choices:
            before = taken ^ choices & -choices
            low += ways[before, 0]
            high += ways[before, 1] + np.uint64(low < ways[before, 0])
            choices &= choices - 1
        ways[taken, 0], ways[taken, 1] = low, high
    return np.copy(ways[-1])


def solve(matrix: NDArray[np.uint8]) -> int:
    require_memory(16 << len(matrix))
    if len(matrix) > MOST_ROWS:
        raise OutOfRange("the answer may not fit in 128 bits")
    low, high = _count(np.array(row_masks(matrix.tolist())))
    return int(high) << 64 | int(low)
