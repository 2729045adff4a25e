"""Python's way into the tuned kernels in _kernel.hpp and _open_columns.hpp."""

from libc.stdint cimport int64_t, uint64_t
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from maskbench.contract.native.runtime cimport Runtime, runtime_from

from maskbench.contract.native.runtime import runtime_settings
from maskbench.contract.resources import OutOfRange

MOST_ROWS = 50  # that takes weeks of one core


cdef extern from "_kernel.hpp" namespace "matchings" nogil:
    vector[pair[int64_t, int64_t]] remainders(vector[vector[int]] matrix, Runtime runtime) except +


cdef extern from "_open_columns.hpp" namespace "matchings" nogil:
    vector[uint64_t] count_by_open_columns(vector[pair[uint64_t, uint64_t]] rows, Runtime runtime) except +

cdef enum:
    FEWEST_WORTH_THREADS = 19


def by_signs(list matrix):
    if len(matrix) > MOST_ROWS:
        raise OutOfRange(f"this solver takes at most {MOST_ROWS} rows in one block that has no pattern")
    cdef vector[vector[int]] rows = matrix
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


def by_open_columns(list rows):
    """Each row is the mask of the slots that it may take, and the mask of those that no later row can."""
    cdef vector[pair[uint64_t, uint64_t]] masks = rows
    cdef Runtime runtime = runtime_from(runtime_settings(1))
    cdef vector[uint64_t] limbs
    with nogil:
        limbs = count_by_open_columns(masks, runtime)
    return int.from_bytes(b"".join([limb.to_bytes(8, "little") for limb in list(limbs)]), "little")
