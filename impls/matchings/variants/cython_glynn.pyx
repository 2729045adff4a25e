"""Glynn's formula in Gray code order, with many patterns of signs in each vector, on every core.

It needs no table. The count comes from its remainders by as many moduli as a proven bound asks for.

Technique: inclusion and exclusion in vectors
Backend: cython
Time: O(n 2^n / 8)
Memory: O(n^2)
Comfortable size: 28
Threads: many
"""

from libc.stdint cimport int64_t
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from maskbench.contract.native.runtime cimport Runtime, runtime_from

from maskbench.contract.native.runtime import runtime_settings
from maskbench.contract.resources import OutOfRange

MOST_ROWS = 50  # that takes weeks of one core


cdef extern from "../_kernel.hpp" namespace "matchings" nogil:
    vector[pair[int64_t, int64_t]] remainders(vector[vector[int]] matrix, Runtime runtime) except +


cdef enum:
    FEWEST_WORTH_THREADS = 19


def solve(matrix):
    if len(matrix) > MOST_ROWS:
        raise OutOfRange(f"this solver takes at most {MOST_ROWS} rows")
    cdef vector[vector[int]] rows = matrix.tolist()
    cdef vector[pair[int64_t, int64_t]] pairs
    cdef Runtime runtime
    if len(matrix) >= FEWEST_WORTH_THREADS:
        runtime = runtime_from(runtime_settings())
    with nogil:
        pairs = remainders(rows, runtime)
    # The Chinese remainder theorem, a modulus at a time.
    count, product = 0, 1
    for modulus, remainder in list(pairs):
        count += (remainder - count) * pow(product, -1, modulus) % modulus * product
        product *= modulus
    return count
