"""The tutorial's C++ program with its suggested improvement: compatible pairs worked out once.

Counts stick at the largest 64-bit value instead of wrapping, and an answer that got there is refused.

Technique: transition graph
Backend: cython
Time: O(2.62^n + n k 2^n)
Memory: O(2^n + k 1.62^n)
Comfortable size: 13
"""

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from maskbench.contract.native.words cimport popcount, saturating_add

from ..rules import graph_bytes, settled
from maskbench.contract.resources import exact_word, require_memory


cdef uint64_t count(int n, int k) except? 0:
    cdef vector[uint64_t] states
    cdef uint64_t state, ways, total = 0
    cdef size_t i, j, width = k + 1
    cdef int kings, placed
    for state in range(<uint64_t>1 << n):
        if not state & state << 1:
            states.push_back(state)
    cdef vector[vector[size_t]] graph
    graph.resize(states.size())
    for j in range(states.size()):
        state = states[j]
        for i in range(states.size()):
            if not states[i] & (state | state << 1 | state >> 1):
                graph[j].push_back(i)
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
                for i in graph[j]:
                    ways = saturating_add(ways, above[i * width + placed - kings])
                here[j * width + placed] = ways
        above.swap(here)
    for j in range(states.size()):
        total = saturating_add(total, above[j * width + k])
    return total


def solve(n, k):
    if (answer := settled(n, k)) is not None:
        return answer
    require_memory(graph_bytes(n, 16) + (k + 2) * 20 * 1.62**n)
    return exact_word(count(n, k))
