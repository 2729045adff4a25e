"""The two sums, compiled by Cython.

Its sums are 64 bits wide, which is ample for the generator's items.

Technique: two sums
Backend: cython
Time: O(n)
Memory: O(1)
Comfortable size: 1000000
"""

from libc.stdint cimport int64_t


def solve(const int64_t[::1] items):
    cdef int64_t before = 0, best = 0
    cdef Py_ssize_t index
    for index in range(items.shape[0]):
        before, best = best, max(best, before + items[index])
    return best
