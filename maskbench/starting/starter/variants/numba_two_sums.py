"""The two sums, compiled by Numba.

Its sums are 64 bits wide, which is ample for the generator's items.

Technique: two sums
Backend: numba
Time: O(n)
Memory: O(1)
Comfortable size: 1000000
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray


@njit(cache=True)
def _best_sum(items: NDArray[np.int64]) -> int:
    before = best = 0
    for item in items:
        before, best = best, max(best, before + item)
    return best


def solve(items: NDArray[np.int64]) -> int:
    return int(_best_sum(items))
