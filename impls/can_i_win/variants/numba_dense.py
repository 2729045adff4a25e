"""The dense memo, compiled by Numba.

The same search as dense_array, without the interpreter's cost for each call and each bit.

Technique: dense memo
Backend: numba
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 23
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from maskbench.contract.resources import require_memory

from ..rules import settled

WON, LOST = 1, 2


@njit("boolean(int64, int64, int64, uint8[::1])", cache=True)
def _wins(unused: int, goal: int, n: int, memo: NDArray[np.uint8]) -> bool:
    if memo[unused]:
        return bool(memo[unused] == WON)
    for number in range(n, 0, -1):
        bit = 1 << (number - 1)
        if unused & bit and (number >= goal or not _wins(unused ^ bit, goal - number, n, memo)):
            memo[unused] = WON
            return True
    memo[unused] = LOST
    return False


def solve(max_choosable: int, desired_total: int) -> bool:
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    require_memory(1 << max_choosable)
    return bool(_wins((1 << max_choosable) - 1, desired_total, max_choosable, np.zeros(1 << max_choosable, np.uint8)))
