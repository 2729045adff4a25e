"""Try every order of the keys, with a breadth-first search from each key to the next.

Orders that start alike share those searches, but the same key and the same set are still met many times.

Technique: brute force
Backend: python
Time: O(cells keys!)
Memory: O(cells keys)
Comfortable size: 6
"""

from ..rules import KEY, LOCK, WALL, Maze, maze_of


def _new_keys(maze: Maze, start: int, held: int) -> list[tuple[int, int]]:
    """Return the place and distance of each key that can be taken next."""
    cells, steps, distances, queue, found = maze.cells, maze.steps, {start: 0}, [start], []
    for place in queue:
        for step in steps:
            to = place + step
            cell = cells[to]
            if to in distances or cell == WALL or (cell >= LOCK and not held >> (cell - LOCK) & 1):
                continue
            distances[to] = distances[place] + 1
            if KEY <= cell < LOCK and not held >> (cell - KEY) & 1:
                found.append((to, distances[to]))
            else:
                queue.append(to)
    return found


def _fewest_moves(maze: Maze, place: int, held: int) -> int:
    if held == (1 << maze.keys) - 1:
        return 0
    totals = []
    for to, distance in _new_keys(maze, place, held):
        if (rest := _fewest_moves(maze, to, held | 1 << (maze.cells[to] - KEY))) != -1:
            totals.append(distance + rest)
    return min(totals, default=-1)


def solve(grid: list[str]) -> int:
    maze = maze_of(grid)
    return _fewest_moves(maze, maze.start, 0)
