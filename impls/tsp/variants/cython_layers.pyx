"""Held-Karp in layers of sets of one size, without the paths that a spanning-tree bound rules out.

Where the bound leaves too many, it fills every layer, with a vector for each set and on every core.

Technique: pruned layers
Backend: cython
Time: O(n^2 2^n / 16)
Memory: O(sqrt(n) 2^n)
Comfortable size: 26
Threads: many
"""

from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from maskbench.contract.native.runtime cimport Runtime, runtime_from

from ..rules import length_bound, require_few_cities
from maskbench.contract.native.runtime import runtime_settings
from maskbench.contract.resources import require_memory

ctypedef vector[vector[int64_t]] Costs


cdef extern from "../_pruned.hpp" namespace "tsp" nogil:
    cdef struct Found:
        int64_t length
        bint is_shortest

    int64_t greedy_length(const Costs& costs)
    Found pruned_search(const Costs& costs, Runtime runtime) except +


cdef extern from "../_layers.hpp" namespace "tsp" nogil:
    double layer_bytes(const Costs& costs, int64_t known_length, Runtime runtime) except +
    int64_t full_search(const Costs& costs, int64_t known_length, Runtime runtime) except +


cdef enum:
    FEWEST_WORTH_THREADS = 19


def solve(costs):
    return shortest_length(costs.tolist())


def shortest_length(list rows, bint prune=True):
    """Without pruning, it shows the time and memory of the worst case."""
    if len(rows) == 1:
        return 0
    require_few_cities(rows)
    length_bound(rows)
    cdef Costs costs = rows
    cdef Runtime runtime
    if len(rows) >= FEWEST_WORTH_THREADS:
        runtime = runtime_from(runtime_settings())
    cdef Found found = Found(greedy_length(costs), False)
    if prune:
        with nogil:
            found = pruned_search(costs, runtime)
    if not found.is_shortest:
        require_memory(layer_bytes(costs, found.length, runtime))
        with nogil:
            found.length = full_search(costs, found.length, runtime)
    return found.length
