"""Breadth-first search over pairs of a cell and a frozenset of the keys held.

A cell may have to be crossed again with more keys, so the keys are part of what has been seen.

Technique: search with sets
Backend: python
Time: O(cells 2^keys)
Memory: O(cells 2^keys)
Comfortable size: 9
"""

from ..rules import KEY, LOCK, WALL, maze_of, require_room_for_states


def solve(grid: list[str]) -> int:
    maze = maze_of(grid)
    require_room_for_states(maze, 150)
    cells, steps, every_key = maze.cells, maze.steps, frozenset(range(maze.keys))
    frontier = [(maze.start, frozenset[int]())]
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
                if cell == WALL or (cell >= LOCK and cell - LOCK not in held):
                    continue
                keys = held | {cell - KEY} if KEY <= cell < LOCK else held
                if (to, keys) not in seen:
                    seen.add((to, keys))
                    following.append((to, keys))
        frontier, moves = following, moves + 1
    return -1
