"""The processor's own count, through LLVM's ctpop, compiled by Numba.

Numba compiles for this very processor, so it may use vector instructions too.

Technique: built-in count
Backend: numba
Time: O(n)
Memory: O(1)
Comfortable size: 1000000
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray


@intrinsic
def _popcount(typing_context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, args: builder.ctpop(args[0])


@njit("int64(uint64[::1])", cache=True)
def _count(words: NDArray[np.uint64]) -> int:
    count = 0
    for i in range(len(words)):
        count += _popcount(words[i])
    return count


def solve(words: NDArray[np.uint64]) -> int:
    return int(_count(words))
