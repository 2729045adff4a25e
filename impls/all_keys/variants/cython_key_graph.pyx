"""Measure the distances between the keys and locks once, then keep one vector of moves for each set of keys.

The measuring spreads from many places at once, with a bit for each cell. Only sets that can be collected are kept.

Technique: graph of keys in vectors
Backend: cython
Time: O(cells keys + keys^2 2^keys / 8)
Memory: O(sqrt(keys) 2^keys)
Comfortable size: 18
Threads: many
"""

from math import comb

from libc.stdint cimport uint8_t
from libcpp.vector cimport vector

from maskbench.contract.native.runtime cimport Runtime, runtime_from

from ..rules import maze_of, most_key_sets
from maskbench.contract.native.runtime import runtime_settings
from maskbench.contract.resources import OutOfRange, require_memory


cdef extern from "../_kernel.hpp" namespace "all_keys" nogil:
    cdef cppclass Maze:
        Maze()
        Maze(const uint8_t* cells, int size, int width, int start, int keys) except +
        int size, keys
        vector[int] stops

    const size_t most_stops
    size_t row_length(const Maze& maze)
    int fewest_moves(const Maze& maze, Runtime runtime) except +


cdef enum:
    MOST_KEYS_OF_A_SHORT_JOB = 12
    MOST_STOPS_OF_A_SHORT_JOB = 32
    MOST_CELLS_OF_A_SHORT_JOB = 10_000
    BYTES_PER_CELL = 8  # its distance, and its place in the queue
    BYTES_TO_NUMBER_A_SET = 64


cdef require_room(maze, size_t bytes_per_set):
    """For the two largest layers, or for fewer sets if those do not fit and the locks rule enough out."""
    for_cells = BYTES_PER_CELL * len(maze.cells)
    sets = 2 * comb(maze.keys, maze.keys // 2)
    try:
        require_memory(for_cells + sets * bytes_per_set)
    except OutOfRange:
        require_memory(for_cells + min(sets, most_key_sets(maze)) * bytes_per_set)


def solve(grid):
    layout = maze_of(grid)
    cdef bytes cells = layout.cells
    cdef Maze maze = Maze(cells, len(cells), layout.width, layout.start, layout.keys)
    if maze.stops.size() > most_stops:
        raise OutOfRange(f"this solver takes at most {most_stops - 1} keys and locks")
    cdef Runtime runtime
    has_many_stops = maze.keys > MOST_KEYS_OF_A_SHORT_JOB or maze.stops.size() > MOST_STOPS_OF_A_SHORT_JOB
    if has_many_stops or maze.size > MOST_CELLS_OF_A_SHORT_JOB:
        require_room(layout, 4 * row_length(maze) + BYTES_TO_NUMBER_A_SET)
        runtime = runtime_from(runtime_settings())
    with nogil:
        moves = fewest_moves(maze, runtime)
    return moves
