"""The tutorial's C++ program: a vector, indexed by remaining goal, of unordered_maps keyed by mask.

Every new position costs an allocation, and most look-ups miss the processor's cache.

Technique: hash memo per goal
Backend: cython
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 20
"""

from cython.operator cimport dereference
from libcpp cimport bool as cbool
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from ..rules import require_room_for_memo, settled

ctypedef unordered_map[int, cbool] Known


cdef int wins(int unused, int goal, int n, vector[Known]& memo) except -1:
    cdef int number, bit
    cdef Known* known = &memo[goal - 1]
    cdef unordered_map[int, cbool].iterator hit = known.find(unused)
    if hit != known.end():
        return dereference(hit).second
    for number in range(n, 0, -1):
        bit = 1 << (number - 1)
        if unused & bit and (number >= goal or not wins(unused ^ bit, goal - number, n, memo)):
            dereference(known)[unused] = True
            return True
    dereference(known)[unused] = False
    return False


def solve(max_choosable, desired_total):
    if (answer := settled(max_choosable, desired_total, most=31)) is not None:
        return answer
    require_room_for_memo(max_choosable, desired_total, 56)
    cdef vector[Known] memo
    memo.resize(desired_total)
    return wins((1 << max_choosable) - 1, desired_total, max_choosable, memo) == 1
