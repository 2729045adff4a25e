"""Held-Karp's dense table, compiled by Numba.

The same sweep as dense_array, in 32-bit lengths where a bound shows that they fit.

Technique: dense table
Backend: numba
Time: O(n^2 2^n)
Memory: O(n 2^n)
Comfortable size: 22
"""

from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from maskbench.contract.resources import require_memory

from ..rules import length_bound


@njit(["int64(int64[:, ::1], int32[:, ::1], int64)", "int64(int64[:, ::1], int64[:, ::1], int64)"], cache=True)
def _shortest(costs: NDArray[np.int64], best: NDArray[Any], bound: int) -> int:
    home = len(costs) - 1
    for visited in range(1, len(best)):
        ends = visited
        while ends:
            last = trailing_zeros(ends)
            before = others = visited ^ 1 << last
            length = bound if before else costs[home, last]
            while others:
                city = trailing_zeros(others)
                length = min(length, best[before, city] + costs[city, last])
                others &= others - 1
            best[visited, last] = length
            ends &= ends - 1
    return int((best[-1] + costs[:home, home]).min())


def solve(costs: NDArray[np.int64]) -> int:
    home = len(costs) - 1
    if home == 0:
        return 0
    bound = length_bound(costs.tolist())
    lengths = np.dtype(np.int32 if bound < 2**31 else np.int64)
    require_memory(lengths.itemsize * home << home)
    return int(_shortest(costs, np.empty((1 << home, home), lengths), bound))
