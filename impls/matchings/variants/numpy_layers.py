"""Bottom-up and vectorised: all masks with the same count of taken columns at once.

It keeps two layers. The counts for r rows are at most r!, so only layers past the 20th need Python's integers.

Technique: layers
Backend: numpy
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 22
"""

import numpy as np
from numpy.typing import NDArray

from maskbench.contract.resources import require_memory

MOST_ROWS_IN_A_WORD = 20


def solve(matrix: NDArray[np.uint8]) -> int:
    require_memory(12 << len(matrix))
    sizes = np.bitwise_count(np.arange(1 << len(matrix)))
    layer, ways = np.zeros(1, np.int64), np.ones(1, np.uint64)
    for size, row in enumerate(matrix, 1):
        before, layer = layer, np.flatnonzero(sizes == size)
        longer = np.zeros(len(layer), np.uint64 if size <= MOST_ROWS_IN_A_WORD else object)
        for column in np.flatnonzero(row):
            # Adding one column keeps masks in order, so those that lack it line up with those that have it.
            longer[layer >> column & 1 == 1] += ways[before >> column & 1 == 0].astype(longer.dtype, copy=False)
        ways = longer
    return int(ways[0])
