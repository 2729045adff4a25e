"""The tutorial's C++ program: four nested loops, testing every pair of states in the innermost.

Counts stick at the largest 64-bit value instead of wrapping, and an answer that got there is refused.

Technique: row pairs
Backend: cython
Time: O(n k 2.62^n)
Memory: O(k 1.62^n)
Comfortable size: 13
"""

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from maskbench.contract.native.words cimport popcount, saturating_add

from ..rules import settled
from maskbench.contract.resources import exact_word, require_memory


cdef uint64_t count(int n, int k) except? 0:
    cdef vector[uint64_t] states
    cdef uint64_t state, ways, total = 0
    cdef size_t i, j, width = k + 1
    cdef int kings, placed
    for state in range(<uint64_t>1 << n):
        if not state & state << 1:
            states.push_back(state)
    cdef vector[uint64_t] above, here
    above.resize(states.size() * width)
    above[0] = 1
    for _ in range(n):
        here.assign(above.size(), 0)
        for j in range(states.size()):
            state = states[j]
            kings = popcount(state)
            for placed in range(kings, k + 1):
                ways = 0
                for i in range(states.size()):
                    if not states[i] & (state | state << 1 | state >> 1):
                        ways = saturating_add(ways, above[i * width + placed - kings])
                here[j * width + placed] = ways
        above.swap(here)
    for j in range(states.size()):
        total = saturating_add(total, above[j * width + k])
    return total


def solve(n, k):
    if (answer := settled(n, k)) is not None:
        return answer
    require_memory((k + 2) * 20 * 1.62**n)
    return exact_word(count(n, k))
