"""The rolling row, compiled by Cython.

Counts stick at the largest 64-bit value instead of wrapping, and an answer that got there is refused.

Technique: rolling row
Backend: cython
Time: O(n^2)
Memory: O(n)
Comfortable size: 2000
"""

from libc.stdint cimport uint8_t, uint64_t
from libcpp.vector cimport vector

from maskbench.contract.native.words cimport saturating_add

from maskbench.contract.resources import exact_word


def solve(const uint8_t[:, ::1] grid):
    cdef Py_ssize_t row, column
    cdef uint64_t left = 0
    cdef vector[uint64_t] ways
    ways.resize(grid.shape[1])
    ways[0] = 1
    for row in range(grid.shape[0]):
        left = 0
        for column in range(grid.shape[1]):
            left = 0 if grid[row, column] else saturating_add(left, ways[column])
            ways[column] = left
    return exact_word(left)
