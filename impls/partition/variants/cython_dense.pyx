"""The dense table, compiled by Cython.

The same sweep as dense_array, visiting only the unused numbers of each mask.

Technique: dense table
Backend: cython
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 23
"""

from libc.stdint cimport int64_t, uint64_t
from libcpp.vector cimport vector

from maskbench.contract.native.words cimport lowest_bit

from ..rules import settled, word_target
from maskbench.contract.resources import require_memory


cdef enum:
    UNREACHED = -1


cdef bint splits(const int64_t[::1] nums, int64_t target) except -1:
    cdef uint64_t used, unused, full = (<uint64_t>1 << nums.shape[0]) - 1
    cdef int64_t level
    cdef vector[int64_t] filled  # by mask of used numbers
    filled.resize(full + 1, UNREACHED)
    filled[0] = 0
    for used in range(full):
        unused = 0 if filled[used] == UNREACHED else full ^ used
        while unused:
            level = filled[used] + nums[lowest_bit(unused)]
            if level <= target:
                filled[used | unused & -unused] = 0 if level == target else level
            unused &= unused - 1
    return filled[full] == 0


def solve(nums, k):
    if (answer := settled(nums.tolist(), k)) is not None:
        return answer
    require_memory(8 * 2.0 ** len(nums))
    return splits(nums, word_target(nums.tolist(), k))
