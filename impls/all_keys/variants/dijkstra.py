"""Measure the distances between the start, the keys and the locks once, then run Dijkstra's search on those.

The floor is crossed once for each such place, instead of once for each set of keys.

Technique: graph of keys
Backend: python
Time: O(cells keys + keys^2 2^keys)
Memory: O(keys 2^keys)
Comfortable size: 13
"""

from heapq import heappop, heappush

from ..rules import FLOOR, KEY, LOCK, WALL, Maze, maze_of, require_room_for_states


def _neighbours(maze: Maze, start: int) -> list[tuple[int, int]]:
    """Return the place and distance of each key or lock that can be reached over plain floor."""
    cells, steps, distances, queue, found = maze.cells, maze.steps, {start: 0}, [start], []
    for place in queue:
        for step in steps:
            to = place + step
            if to not in distances and cells[to] != WALL:
                distances[to] = distances[place] + 1
                if cells[to] == FLOOR:
                    queue.append(to)
                else:
                    found.append((to, distances[to]))
    return found


def solve(grid: list[str]) -> int:
    maze = maze_of(grid)
    places = [maze.start, *(place for place, cell in enumerate(maze.cells) if cell >= KEY)]
    require_room_for_states(maze, 250, len(places))
    graph = {place: _neighbours(maze, place) for place in places}
    best, heap = {(maze.start, 0): 0}, [(0, maze.start, 0)]
    while heap:
        moves, place, held = heappop(heap)
        if held == (1 << maze.keys) - 1:
            return moves
        if moves > best[place, held]:
            continue
        for to, distance in graph[place]:
            cell = maze.cells[to]
            if cell >= LOCK and not held >> (cell - LOCK) & 1:
                continue
            keys = held | 1 << (cell - KEY) if cell < LOCK else held
            if (to, keys) not in best or moves + distance < best[to, keys]:
                best[to, keys] = moves + distance
                heappush(heap, (moves + distance, to, keys))
    return -1
