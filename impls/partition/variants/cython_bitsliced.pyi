import numpy as np
from numpy.typing import NDArray

def solve(nums: NDArray[np.int64], k: int) -> bool: ...
