"""The rolling row with counts of any size, each cut into limbs that a vector adds at once.

Limbs have spare bits, so carries wait for the next row. A quick pass in single words comes first, and is often enough.

Technique: rolling row in limbs
Backend: cython
Time: O(n^3 / 200)
Memory: O(n^2 / 3)
Comfortable size: 2000
"""

from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport UINT64_MAX, uint8_t, uint64_t
from libcpp.vector cimport vector

from maskbench.contract.native.arrays cimport open_array
from maskbench.contract.native.runtime cimport Runtime, runtime_from

from maskbench.contract.native.runtime import runtime_settings


cdef extern from "../_kernel.hpp" namespace "unique_paths" nogil:
    cdef struct Grid:
        const uint8_t* blocked
        size_t height, width

    const int limb_bits
    uint64_t saturated_count(const Grid& grid) except +
    vector[uint64_t] count_in_limbs(const Grid& grid, Runtime runtime) except +


cdef count_paths(Grid grid):
    cdef uint64_t word = saturated_count(grid)
    if word < UINT64_MAX:
        return word
    cdef Runtime runtime = runtime_from(runtime_settings(threads=1))
    cdef vector[uint64_t] limbs
    with nogil:
        limbs = count_in_limbs(grid, runtime)
    count = 0
    for limb in reversed(list(limbs)):
        count = (count << limb_bits) + limb
    return count


def solve(grid):
    cdef Py_buffer view
    open_array(grid, &view, dimensions=2, item_bytes=1)
    try:
        return count_paths(Grid(<const uint8_t*>view.buf, view.shape[0], view.shape[1]))
    finally:
        PyBuffer_Release(&view)
