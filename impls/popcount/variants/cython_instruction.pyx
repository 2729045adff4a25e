"""The processor's popcnt instruction, compiled by Cython.

Not every x86 processor has it, so the loop is compiled twice and chosen at run time.

Technique: built-in count
Backend: cython
Time: O(n)
Memory: O(1)
Comfortable size: 1000000
"""

from libc.stdint cimport uint64_t

from maskbench.contract.resources import portable_only


cdef extern from * nogil:
    """
    static inline __attribute__((always_inline)) uint64_t count_portably(const uint64_t* words, size_t size) {
        uint64_t count = 0;
        #pragma GCC unroll 8
        for (size_t i = 0; i < size; i++) count += __builtin_popcountll(words[i]);
        return count;
    }
    #if defined(__x86_64__)
    __attribute__((target("popcnt"))) static uint64_t count_by_instruction(const uint64_t* words, size_t size) {
        return count_portably(words, size);
    }
    #define HAS_INSTRUCTION __builtin_cpu_supports("popcnt")
    #else
    #define count_by_instruction count_portably
    #define HAS_INSTRUCTION 0
    #endif
    """
    uint64_t count_portably(const uint64_t* words, size_t size)
    uint64_t count_by_instruction(const uint64_t* words, size_t size)
    bint HAS_INSTRUCTION

cdef bint USE_INSTRUCTION = HAS_INSTRUCTION and not portable_only()


def solve(const uint64_t[::1] words):
    if words.shape[0] == 0:
        return 0
    if USE_INSTRUCTION:
        return count_by_instruction(&words[0], words.shape[0])
    return count_portably(&words[0], words.shape[0])
