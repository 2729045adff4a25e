"""Breadth-first search that marks each pair of a mask and a cell in one byte.

There is no hashing, but it pays for every mask, whether or not those keys can be held together.

Technique: search with a dense array
Backend: python
Time: O(cells 2^keys)
Memory: O(cells 2^keys)
Comfortable size: 11
"""

from maskbench.contract.resources import require_memory

from ..rules import KEY, LOCK, WALL, maze_of


def solve(grid: list[str]) -> int:
    maze = maze_of(grid)
    require_memory(len(maze.cells) << maze.keys)
    cells, steps, every_key = maze.cells, maze.steps, (1 << maze.keys) - 1
    frontier = [(maze.start, 0)]
    size = len(cells)
    seen = bytearray(size << maze.keys)
    seen[maze.start] = True
    moves = 0
    while frontier:
        following = []
        for place, held in frontier:
            if held == every_key:
                return moves
            for step in steps:
                to = place + step
                cell = cells[to]
                if cell == WALL or (cell >= LOCK and not held >> (cell - LOCK) & 1):
                    continue
                keys = held | 1 << (cell - KEY) if KEY <= cell < LOCK else held
                if not seen[keys * size + to]:
                    seen[keys * size + to] = True
                    following.append((to, keys))
        frontier, moves = following, moves + 1
    return -1
