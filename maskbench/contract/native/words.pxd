# Operations on one 64-bit word, shared by the Cython variants.
from libc.stdint cimport UINT64_MAX, uint64_t


cdef extern from * nogil:
    int popcount "__builtin_popcountll"(uint64_t word)
    int lowest_bit "__builtin_ctzll"(uint64_t word)  # its index; the word must not be 0


cdef inline uint64_t saturating_add(uint64_t a, uint64_t b) noexcept nogil:
    """The sum, or the largest word if that is smaller."""
    return UINT64_MAX if a + b < a else a + b
