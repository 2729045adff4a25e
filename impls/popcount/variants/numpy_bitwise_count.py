"""Ask NumPy's bitwise_count.

One pass writes a byte for each word, and a second adds them up.

Technique: built-in count
Backend: numpy
Time: O(n)
Memory: O(n)
Comfortable size: 1000000
"""

import numpy as np
from numpy.typing import NDArray


def solve(words: NDArray[np.uint64]) -> int:
    return int(np.bitwise_count(words).sum())
