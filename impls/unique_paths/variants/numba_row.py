"""The rolling row, compiled by Numba.

Counts stick at the largest 64-bit value instead of wrapping, and an answer that got there is refused.

Technique: rolling row
Backend: numba
Time: O(n^2)
Memory: O(n)
Comfortable size: 2000
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from maskbench.contract.resources import WORD_MAX, exact_word


@njit("uint64(uint8[:, ::1])", cache=True)
def _count(grid: NDArray[np.uint8]) -> np.uint64:
    ways = np.zeros(grid.shape[1], np.uint64)
    ways[0] = 1
    left = np.uint64(0)
    for row in range(grid.shape[0]):
        left = np.uint64(0)
        for column in range(grid.shape[1]):
            total = left + ways[column]
            left = np.uint64(0) if grid[row, column] else np.uint64(WORD_MAX) if total < left else total
            ways[column] = left
    return left


def solve(grid: NDArray[np.uint8]) -> int:
    return exact_word(int(_count(grid)))
