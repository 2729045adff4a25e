"""Add up 32 vectors bit by bit, as a circuit would, and count only the carries that overflow.

It needs nothing but AND, OR and XOR, so it is fast on any processor with vectors.

Technique: carry-save adders
Backend: cython
Time: O(n)
Memory: O(1)
Comfortable size: 1000000
"""

from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport uint64_t

from maskbench.contract.native.arrays cimport open_array


cdef extern from "../_kernel.hpp" namespace "popcount" nogil:
    uint64_t count_bits(const uint64_t* words, size_t size)


def solve(words):
    cdef Py_buffer view
    open_array(words, &view, dimensions=1, item_bytes=8)
    cdef uint64_t count = count_bits(<const uint64_t*>view.buf, view.shape[0])
    PyBuffer_Release(&view)
    return count
