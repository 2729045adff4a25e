"""Python's way into the tuned kernels in _cuts.hpp, _pruned.hpp and _layers.hpp."""

from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from maskbench.contract.native.runtime cimport Runtime, runtime_from

from .rules import length_bound, require_few_cities
from maskbench.contract.native.runtime import runtime_settings
from maskbench.contract.resources import OutOfRange, require_memory

ctypedef vector[vector[int64_t]] Costs


cdef extern from "_pruned.hpp" namespace "tsp" nogil:
    cdef struct Found:
        int64_t length
        bint is_shortest

    Found pruned_search(const Costs& costs, size_t widest, Runtime runtime) except +


cdef extern from "_layers.hpp" namespace "tsp" nogil:
    double layer_bytes(const Costs& costs, int64_t known_length, Runtime runtime) except +
    int64_t full_search(const Costs& costs, int64_t known_length, Runtime runtime) except +


cdef extern from "_cuts.hpp" namespace "tsp" nogil:
    const int most_cities_for_cuts
    vector[int] search_by_cuts(const Costs& costs, double most_work, Runtime runtime) except +


cdef enum:
    FEWEST_WORTH_THREADS = 19
    WIDEST_SEARCH = 1 << 14  # so that its paths take under 34 MiB
    BYTES_FOR_A_CITY_CUBED = 64  # three tableaux, each with a column for a road and nearly three rows for a city

COST_LIMIT_FOR_CUTS = 2**52


def tour_by_cuts(list rows, double most_work):
    """Return the cities of a shortest tour, with the first again at the end, or None if that takes more work."""
    cdef size_t city, cities = len(rows)
    if cities <= 2:
        return [*range(cities), 0]
    if cities > <size_t>most_cities_for_cuts:
        raise OutOfRange(f"this solver takes at most {most_cities_for_cuts} cities")
    require_memory(BYTES_FOR_A_CITY_CUBED * cities * cities * cities)
    cdef Costs costs = Costs(cities)
    for city in range(cities):
        row = rows[city][:city] + [0] + rows[city][city + 1:]
        if min(row) < -COST_LIMIT_FOR_CUTS or max(row) > COST_LIMIT_FOR_CUTS:
            raise OutOfRange("this solver takes costs up to 2^52")
        costs[city] = row
    cdef Runtime runtime = runtime_from(runtime_settings(1))
    cdef vector[int] tour
    with nogil:
        tour = search_by_cuts(costs, most_work, runtime)
    return None if tour.empty() else tour


def shortest_length(list rows, size_t widest=WIDEST_SEARCH, bint fills_layers=True):
    """Search with up to this many paths in a layer, and then fill the layers. It is None if neither gives a proof.

    With no paths, it shows the time and memory of the worst case.
    """
    if len(rows) == 1:
        return 0
    require_few_cities(rows)
    length_bound(rows)
    cdef Costs costs = [row[:city] + [0] + row[city + 1:] for city, row in enumerate(rows)]  # a diagonal may be huge
    cdef Runtime runtime
    if len(rows) >= FEWEST_WORTH_THREADS:
        runtime = runtime_from(runtime_settings())
    cdef Found found
    with nogil:
        found = pruned_search(costs, widest, runtime)
    if found.is_shortest:
        return found.length
    if not fills_layers:
        return None
    require_memory(layer_bytes(costs, found.length, runtime))
    with nogil:
        found.length = full_search(costs, found.length, runtime)
    return found.length
