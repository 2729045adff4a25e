"""Families of grids. Each function takes a number of keys and a random generator, and returns the rows."""

from collections.abc import Callable, Iterable
from random import Random
from string import ascii_lowercase as KEYS

Grid = list[list[str]]
SIZES = (3, 8, 12, 18, 26)


def _walled(side: int, is_wall: Callable[[int, int], bool]) -> Grid:
    return [["#" if is_wall(row, column) else "." for column in range(side)] for row in range(side)]


def _strewn(grid: Grid, marks: Iterable[str], rng: Random, within: int | None = None) -> Grid:
    free = [(row, column) for row in grid[:within] for column, cell in enumerate(row[:within]) if cell == "."]
    marks = list(marks)
    for (row, column), mark in zip(rng.sample(free, len(marks)), marks, strict=True):
        row[column] = mark
    return grid


def open_floor(keys: int, rng: Random) -> Grid:
    return _strewn(_walled(30, lambda r, c: False), "@" + KEYS[:keys], rng)


def large_floor(keys: int, rng: Random) -> Grid:
    return _strewn(_walled(300, lambda r, c: rng.random() < 0.1), "@" + KEYS[:keys], rng)


def one_corner(keys: int, rng: Random) -> Grid:
    return _strewn(_walled(600, lambda r, c: False), "@" + KEYS[:keys], rng, within=6)


def crowded(keys: int, rng: Random) -> Grid:
    return _strewn(_walled(8, lambda r, c: False), "@" + KEYS[:keys] + KEYS[:keys].upper(), rng)


def many_locks(keys: int, rng: Random) -> Grid:
    locks = rng.choices(KEYS[:keys].upper(), k=400)
    return _strewn(_walled(32, lambda r, c: False), ["@", *KEYS[:keys], *locks], rng)


def locks_far_and_wide(keys: int, rng: Random) -> Grid:
    locks = rng.choices(KEYS[:keys].upper(), k=300)
    return _strewn(_walled(150, lambda r, c: False), ["@", *KEYS[:keys], *locks], rng)


def more_locks_than_stops(keys: int, rng: Random) -> Grid:
    locks = rng.choices(KEYS[:keys].upper(), k=700)
    return _strewn(_walled(50, lambda r, c: False), ["@", *KEYS[:keys], *locks], rng)


def winding(keys: int, rng: Random) -> Grid:
    return _strewn(_walled(61, lambda r, c: r % 2 == 1 and c != (60 if r % 4 == 1 else 0)), "@" + KEYS[:keys], rng)


def comb(keys: int, rng: Random) -> Grid:
    grid = _walled(2 * keys + 1, lambda r, c: r > 0 and c % 2 == 1)
    for tooth, mark in enumerate(rng.sample("@" + KEYS[:keys], keys + 1)):
        grid[rng.randrange(len(grid))][2 * tooth] = mark
    return grid


def to_and_fro(keys: int, rng: Random) -> Grid:
    """Each key opens the lock before the next, at the other end of a corridor."""
    pairs = [f"{lock}...{key}" for lock, key in zip("." + KEYS.upper(), KEYS[:keys], strict=False)]
    return [list("".join(pairs[::2])[::-1] + "@" + "".join(pairs[1::2]))]


def rooms_in_a_row(keys: int, rng: Random) -> Grid:
    rooms = [_strewn(_walled(60, lambda r, c: c == 59), "@" * (key == "a") + key, rng) for key in KEYS[:keys]]
    for room, key in zip(rooms, KEYS, strict=False):
        rng.choice(room)[-1] = key.upper()
    return [[cell for room in rooms for cell in room[row]] for row in range(60)]


def shuffled(grid: Grid, rng: Random) -> tuple[list[str]]:
    """Return it mirrored or not, as text."""
    step = rng.choice((1, -1))
    return (["".join(row[::step]) for row in grid],)


FAMILIES = (
    *(open_floor, large_floor, one_corner, crowded, many_locks, locks_far_and_wide, more_locks_than_stops, winding),
    *(comb, to_and_fro, rooms_in_a_row),
)
