"""Held-Karp's dense table, compiled by Cython.

The same sweep as dense_array, in 32-bit lengths where a bound shows that they fit.

Technique: dense table
Backend: cython
Time: O(n^2 2^n)
Memory: O(n 2^n)
Comfortable size: 22
"""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libcpp.vector cimport vector

from maskbench.contract.native.words cimport lowest_bit

from ..rules import length_bound
from maskbench.contract.resources import require_memory


ctypedef fused Length:
    int32_t
    int64_t


cdef int64_t shortest(const int64_t[:, ::1] costs, Length bound) except? -1:
    cdef int last, city, home = costs.shape[0] - 1
    cdef uint64_t visited, ends, before, others, full = (<uint64_t>1 << home) - 1
    cdef int64_t length
    cdef vector[Length] best  # by mask of visited cities, then by the last of them
    best.resize((full + 1) * home)
    for visited in range(1, full + 1):
        ends = visited
        while ends:
            last = lowest_bit(ends)
            before = others = visited ^ <uint64_t>1 << last
            length = bound if before else costs[home, last]
            while others:
                city = lowest_bit(others)
                length = min(length, best[before * home + city] + costs[city, last])
                others &= others - 1
            best[visited * home + last] = length
            ends &= ends - 1
    length = bound
    for last in range(home):
        length = min(length, best[full * home + last] + costs[last, home])
    return length


def solve(costs):
    home = len(costs) - 1
    if home == 0:
        return 0
    bound = length_bound(costs.tolist())
    require_memory((4 if bound < 2**31 else 8) * home * 2.0**home)
    return shortest[int32_t](costs, bound) if bound < 2**31 else shortest[int64_t](costs, bound)
