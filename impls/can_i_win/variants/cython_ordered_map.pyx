"""The tutorial's C++ program on map instead of unordered_map.

Each look-up walks down a balanced tree, and can miss the processor's cache at every level.

Technique: tree memo per goal
Backend: cython
Time: O(n^2 2^n)
Memory: O(2^n)
Comfortable size: 19
"""

from cython.operator cimport dereference
from libcpp cimport bool as cbool
from libcpp.map cimport map
from libcpp.vector cimport vector

from ..rules import require_room_for_memo, settled

ctypedef map[int, cbool] Known


cdef int wins(int unused, int goal, int n, vector[Known]& memo) except -1:
    cdef int number, bit
    cdef Known* known = &memo[goal - 1]
    cdef map[int, cbool].iterator hit = known.find(unused)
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
