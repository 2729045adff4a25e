"""Breadth-first search over pairs of a cell and a mask of the keys held, kept in a set.

The same search as frozenset_search, with the keys in one integer.

Technique: search with a hash set
Backend: python
Time: O(cells 2^keys)
Memory: O(cells 2^keys)
Comfortable size: 10
"""

from ..rules import KEY, LOCK, WALL, maze_of, require_room_for_states


def solve(grid: list[str]) -> int:
    maze = maze_of(grid)
    require_room_for_states(maze, 150)
    cells, steps, every_key = maze.cells, maze.steps, (1 << maze.keys) - 1
    frontier = [(maze.start, 0)]
    seen = set(frontier)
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
                if (to, keys) not in seen:
                    seen.add((to, keys))
                    following.append((to, keys))
        frontier, moves = following, moves + 1
    return -1
