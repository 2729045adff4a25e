"""Split a matrix into blocks, and order a sparse block's rows. A row is the mask of the columns that it may take."""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

SLOTS = 64


def members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Matching(NamedTuple):
    row_of: dict[int, int]  # by column
    stuck: list[int]  # if it is not perfect: rows that have too few columns between them


def find_matching(rows: list[int]) -> Matching:
    """Give each row a column in turn, moving other rows on if need be: an augmenting path, breadth first."""
    row_of: dict[int, int] = {}
    free = (1 << len(rows)) - 1
    for first in range(len(rows)):
        queue, seen = [(first, list[int]())], 0  # each row, with the columns that lead to it
        for row, path in queue:
            if open_columns := rows[row] & free:
                break
            queue += [(row_of[column], [*path, column]) for column in members(rows[row] & ~seen)]
            seen |= rows[row]
        else:
            return Matching(row_of, sorted(row for row, _ in queue))
        last = (open_columns & -open_columns).bit_length() - 1
        free ^= 1 << last
        row_of.update(zip((*path, last), [first, *(row_of[column] for column in path)], strict=True))
    return Matching(row_of, [])


def blocks_of(rows: list[int], row_of: dict[int, int]) -> Iterator[tuple[list[int], int]]:
    """Yield each block's rows and the mask of its columns. The permanent is the product of the blocks' own.

    Let a column lead to every column that its row may take. Any other matching differs from this one by cycles of such
    steps, so it never leaves a set of columns that all lead to each other (Dulmage and Mendelsohn, 1958).
    """
    left = (1 << len(rows)) - 1
    while left:
        start = reached = waiting = left & -left
        in_order = []
        while waiting:
            in_order.append(column := (waiting & -waiting).bit_length() - 1)
            new = rows[row_of[column]] & left & ~reached
            reached, waiting = reached | new, (waiting ^ 1 << column) | new
        block, before = start, 0
        while block != before and block != reached:  # grow it by those that lead back to it
            before = block
            for column in in_order:
                block |= 1 << column if rows[row_of[column]] & block else 0
        yield [row_of[column] for column in in_order if block >> column & 1], block
        left ^= block


class Sweep(NamedTuple):
    most_sets: int  # that the table may hold after any one row
    steps: int
    rows: list[tuple[int, int]]  # the slots that each may take, and those that close after it


def narrowest_sweep(rows: list[int], columns: list[int], orders: int, enough_steps: int) -> Sweep | None:
    """Return the best of a few orders.

    Each starts where the last ended, which is at an edge of the matrix's pattern.
    """
    start, sweeps = None, list[Sweep]()
    for _ in range(orders):
        order = list(greedy_order(rows, columns, start))
        sweeps += filter(None, [_sweep([rows[row] for row in order])])
        if sweeps and sweeps[-1].steps <= enough_steps:
            break
        start = order[-1]
    return min(sweeps, key=lambda sweep: sweep.steps, default=None)


def greedy_order(rows: list[int], columns: list[int], start: int | None = None) -> Iterator[int]:
    """Next comes the row that leaves fewest columns open, and of those the one that has waited longest.

    A column is the mask of the rows that may take it. A row waits once it shares a column with one that has had its
    turn.
    """
    left = unseen = (1 << len(rows)) - 1
    met, waiting = 0, [] if start is None else [start]
    last_chances = sum(1 << column for column, takers in enumerate(columns) if takers.bit_count() == 1)
    while left:
        waiting = waiting or [min(members(left), key=lambda each: rows[each].bit_count())]
        row = min(waiting, key=lambda each: (rows[each] & ~met).bit_count() - (rows[each] & last_chances).bit_count())
        yield row
        waiting.remove(row)
        left, met = left ^ 1 << row, met | rows[row]
        for column in members(rows[row]):
            takers = columns[column] & left
            if takers & unseen:
                waiting += members(takers & unseen)
                unseen &= ~takers
            if takers.bit_count() == 1:
                last_chances |= 1 << column


def _sweep(rows: list[int]) -> Sweep | None:
    """Plan a sweep of the rows in this order, or return None if too many columns are open at once.

    Every closed column is taken, which fixes how many open ones are.
    """
    last_row = {column: place for place, mask in enumerate(rows) for column in members(mask)}
    slot_of: dict[int, int] = {}
    free, closed, sets = list(range(SLOTS)), 0, [1]
    slotted = []
    for place, mask in enumerate(rows):
        opening = [column for column in members(mask) if column not in slot_of]
        if len(opening) > len(free):
            return None
        slot_of.update((column, free.pop()) for column in opening)
        allowed = sum(1 << slot_of[column] for column in members(mask))
        closing = [slot_of.pop(column) for column in members(mask) if last_row[column] == place]
        slotted.append((allowed, sum(1 << slot for slot in closing)))
        free, closed = free + closing, closed + len(closing)
        sets.append(comb(len(slot_of), max(0, place + 1 - closed)))
    return Sweep(max(sets), sum(count * mask.bit_count() for count, mask in zip(sets, rows, strict=False)), slotted)
