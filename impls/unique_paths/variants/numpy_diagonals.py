"""Sweep by anti-diagonals, whose cells do not depend on each other, one NumPy step each.

Counts stick at 2^62 instead of wrapping, and an answer that got there is refused.

Technique: diagonals
Backend: numpy
Time: O(n^2)
Memory: O(n)
Comfortable size: 2000
"""

import numpy as np
from numpy.typing import NDArray

from maskbench.contract.resources import OutOfRange

CEILING = 2**62


def solve(grid: NDArray[np.uint8]) -> int:
    rows, columns = grid.shape
    flipped = grid[:, ::-1]
    ways = np.zeros(rows + 1, np.uint64)  # by row, after one entry that stays 0
    ways[1] = 1
    for diagonal in range(rows + columns - 1):
        first, end = max(0, diagonal - columns + 1), min(rows, diagonal + 1)
        sums = np.minimum(ways[first:end] + ways[first + 1 : end + 1], CEILING)
        ways[first + 1 : end + 1] = sums * (flipped.diagonal(columns - 1 - diagonal) == 0)
    if ways[rows] == CEILING:
        raise OutOfRange("the answer does not fit in 62 bits")
    return int(ways[rows])
