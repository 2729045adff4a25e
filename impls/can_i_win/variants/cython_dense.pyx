"""The dense memo, compiled by Cython.

The same search as dense_array, without the interpreter's cost for each call and each bit.

Technique: dense memo
Backend: cython
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 23
"""

from libc.stdint cimport uint8_t, uint64_t
from libcpp.vector cimport vector

from ..rules import settled
from maskbench.contract.resources import require_memory


cdef enum:
    WON = 1
    LOST = 2


cdef bint wins(uint64_t unused, int goal, int n, uint8_t* memo) noexcept nogil:
    cdef int number
    cdef uint64_t bit
    if memo[unused]:
        return memo[unused] == WON
    for number in range(n, 0, -1):
        bit = <uint64_t>1 << (number - 1)
        if unused & bit and (number >= goal or not wins(unused ^ bit, goal - number, n, memo)):
            memo[unused] = WON
            return True
    memo[unused] = LOST
    return False


def solve(max_choosable, desired_total):
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    require_memory(1 << max_choosable)
    cdef vector[uint8_t] memo
    memo.resize(1 << max_choosable)
    return wins(memo.size() - 1, desired_total, max_choosable, memo.data())
