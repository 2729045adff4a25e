"""Held-Karp, vectorised: all masks with the same count of visited cities at once.

It keeps two layers. NumPy also tries the cities outside each mask, which hold a length too large to win.

Technique: layers
Backend: numpy
Time: O(n^2 2^n)
Memory: O(sqrt(n) 2^n)
Comfortable size: 20
"""

import numpy as np
from numpy.typing import NDArray

from maskbench.contract.resources import require_memory

from ..rules import length_bound


def solve(costs: NDArray[np.int64]) -> int:
    home = len(costs) - 1
    if home == 0:
        return 0
    require_memory(8 * home << home)
    bound = length_bound(costs.tolist())
    lengths = np.int32 if bound < 2**29 else np.int64
    steps = np.where(np.eye(home + 1, dtype=bool), 0, costs).astype(lengths)
    sizes = np.bitwise_count(np.arange(1 << home))
    layer = 1 << np.arange(home)
    best = np.where(np.eye(home, dtype=bool), steps[home, :home], 2 * bound)  # by last city, then by mask in the layer
    for size in range(2, home + 1):
        before, layer = layer, np.flatnonzero(sizes == size)
        longer = np.full((home, len(layer)), 2 * bound, lengths)
        for last in range(home):
            # Adding one city keeps masks in order, so those that lack it line up with those that have it.
            arrivals = (best + steps[:home, last, None]).min(axis=0)
            longer[last, layer >> last & 1 == 1] = arrivals[before >> last & 1 == 0]
        best = longer
    return int((best[:, 0] + steps[:home, home]).min())
