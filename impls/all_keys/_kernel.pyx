"""Python's way into the tuned kernel in _kernel.hpp."""

from math import comb

from libc.stdint cimport uint8_t
from libcpp.memory cimport unique_ptr
from libcpp.vector cimport vector

from maskbench.contract.native.runtime cimport Runtime, runtime_from

from .rules import most_key_sets
from maskbench.contract.native.runtime import runtime_settings
from maskbench.contract.resources import OutOfRange, fits_in_memory, require_memory


cdef extern from "_kernel.hpp" namespace "all_keys" nogil:
    cdef cppclass Maze:
        Maze()
        Maze(const uint8_t* cells, int size, int width, int start, int keys) except +
        int size, keys
        vector[int] stops

    const size_t most_stops
    const int gave_up
    int walk_alone(const Maze& maze) except +

    cdef cppclass Graph:
        Graph(Maze maze) except +
        Runtime runtime
        int measure(bint walks_too) except +
        int best_first(size_t most_states) except +
        int in_layers() except +


cdef enum:
    MOST_KEYS_OF_A_SHORT_JOB = 12
    MOST_STOPS_OF_A_SHORT_JOB = 32
    MOST_CELLS_OF_A_SHORT_JOB = 10_000
    BYTES_PER_CELL = 8  # its distance, and its place in the queue
    BYTES_TO_NUMBER_A_SET = 16


cdef require_room(maze, size_t bytes_per_set):
    """For the two largest layers, or for fewer sets if those do not fit and the locks rule enough out."""
    sets = 2 * comb(maze.keys, maze.keys // 2)
    if not fits_in_memory(sets * bytes_per_set):
        require_memory(min(sets, most_key_sets(maze)) * bytes_per_set)


def collect(layout, bint walks=False, size_t most_states=0, bint fills_layers=True):
    """Return the fewest moves by the first of these that ends: a plain walk, a search best first, and the layers.

    It is None if none of those that were asked for does.
    """
    if not layout.keys:
        return 0
    cdef bytes cells = layout.cells
    cdef Maze maze = Maze(cells, len(cells), layout.width, layout.start, layout.keys)
    cdef int moves = gave_up
    if maze.stops.size() > most_stops:
        if walks:
            moves = walk_alone(maze)
        if moves != gave_up:
            return moves
        raise OutOfRange(f"this solver takes at most {most_stops - 1} keys and locks")
    cdef unique_ptr[Graph] graph = unique_ptr[Graph](new Graph(maze))
    cdef bint is_large = maze.size > MOST_CELLS_OF_A_SHORT_JOB
    if is_large or maze.keys > MOST_KEYS_OF_A_SHORT_JOB or maze.stops.size() > MOST_STOPS_OF_A_SHORT_JOB:
        require_memory(BYTES_PER_CELL * len(cells))
        graph.get().runtime = runtime_from(runtime_settings(1))
    with nogil:
        moves = graph.get().measure(walks)
        if moves == gave_up and most_states:
            moves = graph.get().best_first(most_states)
    if moves == gave_up and fills_layers:
        if maze.keys > MOST_KEYS_OF_A_SHORT_JOB:
            require_room(layout, 4 * maze.keys + BYTES_TO_NUMBER_A_SET)
            graph.get().runtime = runtime_from(runtime_settings())
        with nogil:
            moves = graph.get().in_layers()
    return None if moves == gave_up else moves
