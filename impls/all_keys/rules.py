"""The grid in the form that the searches walk on, and their guard."""

from collections import deque
from typing import NamedTuple

from maskbench.contract.resources import require_memory

# What a cell holds. A key is KEY plus its number, and a lock is LOCK plus its key's.
FLOOR, WALL, KEY, LOCK = 0, 1, 32, 64

_FLOOR_AND_WALLS = bytes(FLOOR if code in b".@" else WALL for code in range(256))
_ALL_BUT_KEYS = bytes(range(ord("a")))
_TO_CAPITAL = ord("A") - ord("a")


class Maze(NamedTuple):
    """The rows end to end, with walls all round, so that a step is an addition and needs no test of bounds."""

    cells: bytes
    width: int
    start: int
    keys: int  # they are numbered from 0, and a lock with no key is a wall

    @property
    def steps(self) -> tuple[int, int, int, int]:
        return -1, 1, -self.width, self.width


def maze_of(grid: list[str]) -> Maze:
    width = len(grid[0]) + 1
    text = ("#" * width + "#".join(grid) + "#" * (width + 1)).encode()
    letters = sorted(text.translate(None, _ALL_BUT_KEYS))
    meaning = bytearray(_FLOOR_AND_WALLS)
    for number, letter in enumerate(letters):
        meaning[letter] = KEY + number
        meaning[letter + _TO_CAPITAL] = LOCK + number
    return Maze(text.translate(meaning), width, text.index(b"@"), len(letters))


def require_room_for_states(maze: Maze, bytes_each: int, places: int | None = None) -> None:
    """Refuse a search whose pairs of a place and a set of keys might not fit. By default every cell is a place."""
    if maze.keys > 8 or len(maze.cells) > 10_000:
        require_memory(bytes_each * (places or len(maze.cells)) * most_key_sets(maze))


def most_key_sets(maze: Maze) -> int:
    """Return an upper bound on how many sets of keys can be collected.

    While only one new key is within reach at a time, the order is forced and each adds one set.
    From the first choice on, every key that can be reached is taken to double the count.
    """
    seen, held, free_keys = bytearray(len(maze.cells)), set[int](), 0
    seen[maze.start] = True
    frontier, closed_locks = deque([maze.start]), list[int]()
    while frontier:
        new_keys = set()
        while frontier:
            place = frontier.popleft()
            if maze.cells[place] >= LOCK and maze.cells[place] - LOCK not in held:
                closed_locks.append(place)
                continue
            if KEY <= maze.cells[place] < LOCK:
                new_keys.add(maze.cells[place] - KEY)
            for to in (place + step for step in maze.steps):
                if not seen[to] and maze.cells[to] != WALL:
                    seen[to] = True
                    frontier.append(to)
        if free_keys or len(new_keys) > 1:
            free_keys += len(new_keys)
        held |= new_keys
        if new_keys:
            frontier, closed_locks = deque(closed_locks), []
    return len(held) - free_keys + (1 << free_keys)
