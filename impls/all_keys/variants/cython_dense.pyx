"""The search with a dense array, compiled by Cython.

The same search as dense_visited, without the interpreter's cost for each step.

Technique: search with a dense array
Backend: cython
Time: O(cells 2^keys)
Memory: O(cells 2^keys)
Comfortable size: 16
"""

from libc.stdint cimport uint8_t
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from .. import rules
from maskbench.contract.resources import require_memory

ctypedef pair[int, int] State  # a place, and the mask of keys held


cdef int fewest_moves(bytes maze_cells, int width, int start, int key_count) except -2:
    cdef const uint8_t* cells = maze_cells
    cdef int wall = rules.WALL, key = rules.KEY, lock = rules.LOCK
    cdef int step, to, cell, held, keys, moves = 0, every_key = (1 << key_count) - 1
    cdef int[4] steps = [-1, 1, -width, width]
    cdef size_t size = len(maze_cells)
    cdef State state
    cdef vector[State] frontier, following
    cdef vector[uint8_t] seen
    seen.resize(size << key_count)
    seen[start] = True
    frontier.push_back(State(start, 0))
    while not frontier.empty():
        for state in frontier:
            held = state.second
            if held == every_key:
                return moves
            for step in steps:
                to = state.first + step
                cell = cells[to]
                if cell == wall or (cell >= lock and not held >> (cell - lock) & 1):
                    continue
                keys = held | 1 << (cell - key) if key <= cell < lock else held
                if not seen[keys * size + to]:
                    seen[keys * size + to] = True
                    following.push_back(State(to, keys))
        frontier.swap(following)
        following.clear()
        moves += 1
    return -1


def solve(grid):
    maze = rules.maze_of(grid)
    require_memory(2 * len(maze.cells) << maze.keys)  # half of it is for the frontiers
    return fewest_moves(maze.cells, maze.width, maze.start, maze.keys)
