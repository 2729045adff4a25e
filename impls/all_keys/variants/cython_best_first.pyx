"""Try the orders of the keys best first, under a spanning-tree bound, and fill the layers only if too many are left.

A key that cannot be reached is found at once. A key that lies past another is never taken first. While the distances
are measured, a plain search of the grid runs too, which settles an easy one.

Technique: best first, then graph of keys
Backend: cython
Time: O(cells keys + keys^2 2^keys / 8)
Memory: O(sqrt(keys) 2^keys)
Comfortable size: 18
Threads: many
"""

from .._kernel import collect
from ..rules import maze_of

cdef enum:
    MOST_KEYS_OF_A_SHORT_JOB = 8
    SETS_FOR_A_STATE = 8  # the search then costs at most about half of what the layers do
    MOST_STATES = 1 << 19  # which take under 64 MiB


def solve(grid):
    maze = maze_of(grid)
    most_states = min(MOST_STATES, (1 << maze.keys) // SETS_FOR_A_STATE)
    return collect(maze, walks=True, most_states=most_states if maze.keys > MOST_KEYS_OF_A_SHORT_JOB else 0)
