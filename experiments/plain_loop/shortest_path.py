"""What is the cheapest walk between a grid's corners, moving in four directions?"""

from collections import deque

SIZES = (3, 8, 14)


def _relaxing(grid, room=None, most_visits=None, moves=((0, 1), (1, 0), (0, -1), (-1, 0))):
    side, costs, visits = len(grid), {(0, 0): 0}, {}
    queue = deque([(0, 0)], room)
    while queue:
        row, column = cell = queue.popleft()
        visits[cell] = visits.get(cell, 0) + 1
        for down, across in moves if most_visits is None or visits[cell] <= most_visits else ():
            to = (row + down, column + across)
            if min(to) >= 0 and max(to) < side and costs[cell] + grid[to[0]][to[1]] < costs.get(to, 10**9):
                costs[to] = costs[cell] + grid[to[0]][to[1]]
                queue += [to] if to not in queue else []
    return costs.get((side - 1, side - 1), -1)


def reference(grid: list[list[int]]) -> int:
    return _relaxing(grid)


def generate(size, rng):
    return ([[rng.randint(1, 99) for _ in range(size)] for _ in range(size)],)


def wrong_ring_of_24(grid):
    return _relaxing(grid, room=24)


def wrong_two_visits(grid):
    return _relaxing(grid, most_visits=2)


def wrong_never_up(grid):
    return _relaxing(grid, moves=((0, 1), (1, 0), (0, -1)))
