"""The table over masks, compiled by Cython.

Each count is a 128-bit integer. That is enough for 34 rows, whose table would not fit in memory.

Technique: dense table
Backend: cython
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 24
"""

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from maskbench.contract.native.words cimport popcount

from ..rules import row_masks
from maskbench.contract.resources import OutOfRange, require_memory

MOST_ROWS = 34


cdef extern from *:
    ctypedef unsigned long long Count "unsigned __int128"


cdef count(vector[uint64_t] allowed):
    cdef uint64_t taken, choices
    cdef Count total
    cdef vector[Count] ways  # by mask of the columns that the first rows take
    ways.resize(<uint64_t>1 << allowed.size())
    ways[0] = 1
    for taken in range(1, ways.size()):
        total, choices = 0, taken & allowed[popcount(taken) - 1]
        while choices:
            total += ways[taken ^ choices & -choices]
            choices &= choices - 1
        ways[taken] = total
    return int(<uint64_t>(ways.back() >> 64)) << 64 | int(<uint64_t>ways.back())


def solve(matrix):
    require_memory(16 * 2.0 ** len(matrix))
    if len(matrix) > MOST_ROWS:
        raise OutOfRange("the answer may not fit in 128 bits")
    return count(row_masks(matrix.tolist()))
