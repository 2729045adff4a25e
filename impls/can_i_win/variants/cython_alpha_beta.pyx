"""The tutorial's first C++ program: alpha-beta, copying a std::set at every move.

Compiling it buys a constant factor, which one or two more numbers use up.

Technique: alpha-beta
Backend: cython
Time: O(n!)
Memory: O(n^2)
Comfortable size: 13
"""

from cython.operator cimport dereference, preincrement
from libcpp.set cimport set as ordered_set

from ..rules import settled


cdef int score(bint first_to_move, ordered_set[int]& unused, int goal, int total, int alpha, int beta) except 0:
    """+1 if the first player wins, -1 if the second does."""
    if total >= goal:
        return -1 if first_to_move else 1
    cdef int number, outcome
    cdef ordered_set[int] rest
    cdef ordered_set[int].reverse_iterator choice = unused.rbegin()
    while choice != unused.rend() and alpha < beta:
        number = dereference(choice)
        rest = unused
        rest.erase(number)
        outcome = score(not first_to_move, rest, goal, total + number, alpha, beta)
        if first_to_move:
            alpha = max(alpha, outcome)
        else:
            beta = min(beta, outcome)
        preincrement(choice)
    return alpha if first_to_move else beta


def solve(max_choosable, desired_total):
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    cdef ordered_set[int] unused = range(1, max_choosable + 1)
    return score(True, unused, desired_total, 0, -1, 1) > 0
