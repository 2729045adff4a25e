"""Add up every allowed choice at once, as a matrix product.

The reference's search, without the interpreter's cost for each choice.

Technique: reference
Backend: numpy
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 24
"""

import numpy as np
from numpy.typing import NDArray


def solve(items: NDArray[np.int64]) -> int:
    masks = np.arange(1 << len(items))
    allowed = masks[masks & masks << 1 == 0]
    return int(((allowed[:, None] >> np.arange(len(items)) & 1) @ items).max())
