"""The grid in the form that the searches walk on, and their guard."""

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
    """An upper bound. While only one new key is within reach at a time, the order is forced and each adds one set.

    From the first choice on, every key that can be reached is taken to double the count.
    """
    seen, reached, behind_locks, held, free_keys = {maze.start}, [maze.start], set[int](), set[int](), 0
    while reached:
        for place in reached:
            for to in (place + step for step in maze.steps):
                if to not in seen and maze.cells[to] != WALL:
                    seen.add(to)
                    (behind_locks.add if maze.cells[to] >= LOCK else reached.append)(to)
        wave = {maze.cells[place] - KEY for place in reached if KEY <= maze.cells[place] < LOCK}
        free_keys += len(wave) if free_keys or len(wave) > 1 else 0
        held |= wave
        reached = [place for place in behind_locks if maze.cells[place] - LOCK in held]
        behind_locks.difference_update(reached)
    return len(held) - free_keys + (1 << free_keys)
