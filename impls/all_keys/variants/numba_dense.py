"""The search with a dense array, compiled by Numba.

The same search as dense_visited, without the interpreter's cost for each step.

Technique: search with a dense array
Backend: numba
Time: O(cells 2^keys)
Memory: O(cells 2^keys)
Comfortable size: 16
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from maskbench.contract.resources import require_memory

from ..rules import KEY, LOCK, WALL, maze_of


@njit("int64(uint8[::1], int64, int64, uint8[:, ::1])", cache=True)
def _fewest_moves(cells: NDArray[np.uint8], width: int, start: int, seen: NDArray[np.uint8]) -> int:
    every_key = len(seen) - 1
    frontier = [(start, 0)]
    seen[0, start] = True
    moves = 0
    while frontier:
        following = []
        for place, held in frontier:
            if held == every_key:
                return moves
            for to in (place - 1, place + 1, place - width, place + width):
                cell = int(cells[to])
                if cell == WALL or (cell >= LOCK and not held >> (cell - LOCK) & 1):
                    continue
                keys = held | 1 << (cell - KEY) if KEY <= cell < LOCK else held
                if not seen[keys, to]:
                    seen[keys, to] = True
                    following.append((to, keys))
        frontier, moves = following, moves + 1
    return -1


def solve(grid: list[str]) -> int:
    maze = maze_of(grid)
    require_memory(2 * len(maze.cells) << maze.keys)  # half of it is for the frontiers
    seen = np.zeros((1 << maze.keys, len(maze.cells)), np.uint8)
    return int(_fewest_moves(np.frombuffer(bytearray(maze.cells), np.uint8), maze.width, maze.start, seen))
