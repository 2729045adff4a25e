"""Sweep half the board cell by cell, in vector registers and on every core, and join the two halves.

Profiles ranked in Fibonacci order make every step an addition of contiguous runs. Counts are exact, in limbs.

Technique: half-board block sweep
Backend: cython
Time: O(n^4 k^2 1.62^n)
Memory: O(n^2 k 1.62^n)
Comfortable size: 23
Threads: many
"""

from .._kernel import counts
from ..rules import settled


def solve(n, k):
    if (answer := settled(n, k)) is not None:
        return answer
    return counts(n, k, k)[0]
