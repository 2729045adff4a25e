"""Count matchings row by row, with columns that are alike counted together, and full rows taken by their zeros.

Two columns are alike once the same rows are left that may take them. It then matters only how many of them are taken,
so a row that takes one of such a group multiplies the ways by the number that are free.

A row of mostly ones can be flipped: it is a row of all ones, less a row of its zeros. The permanent is linear in each
row. So a flipped row either takes one of its zeros, with a minus sign, or waits. The w rows that wait may take any
column, and share the w that are left over in w! ways. With every row flipped, that is the formula of the rook
polynomial (Kaplansky and Riordan, 1946).
"""

from collections import defaultdict
from dataclasses import dataclass
from math import factorial, prod
from typing import NamedTuple

from ._reductions import greedy_order, members

# A state is one number, with a field for each group: how many of its columns are taken. The lowest field is for the
# columns that no row is left to take.
_FIELD_BITS = 10
_FIELD = (1 << _FIELD_BITS) - 1


class Turn(NamedTuple):
    """What one row does. A group is named by the lowest bit of its field."""

    is_flipped: bool
    choices: list[tuple[int, int]]  # each group that it may take from, with its size
    merges: list[tuple[int, int]]  # each group that ends after it, with the one that it joins
    fewest_finished: int  # that must be taken, since only a row that waits could take the others


class Plan(NamedTuple):
    most_states: int
    steps: int
    turns: list[Turn]


@dataclass
class _Group:
    field: int
    size: int = 0
    turns: int = 0  # in which one of it could have been taken


def plan_for(rows: list[int], columns: list[int], flipped: int, most_steps: int) -> Plan | None:
    """Return None if it may take more steps. `flipped` is a mask of rows. Needs fewer than 1,024 rows."""
    every_column = (1 << len(rows)) - 1
    rows = [mask ^ every_column if flipped >> row & 1 else mask for row, mask in enumerate(rows)]
    columns = [takers ^ flipped for takers in columns]
    finished = _Group(0, columns.count(0))
    groups = {0: finished}  # by the rows that are left to take them
    free_fields = [_FIELD_BITS * place for place in range(len(rows), 0, -1)]
    turns, met, states, most_states, steps, waited = list[Turn](), 0, 1, 1, 0, 0
    for row in greedy_order(rows, columns):
        for column in members(rows[row] & ~met):
            if columns[column] not in groups:
                groups[columns[column]] = _Group(free_fields.pop())
            groups[columns[column]].size += 1
        met |= rows[row]
        choices, merges = _take_turn(groups, row)
        free_fields += (ended for ended, _ in merges)
        turns.append(Turn(bool(flipped >> row & 1), choices, merges, finished.size - flipped.bit_count()))
        waited += turns[-1].is_flipped
        steps += states * (1 + len(choices)) * (2 + len(merges)) // 2
        states = _most_states(groups, flipped.bit_count(), waited)
        most_states = max(most_states, states)
        if steps + states > most_steps:
            return None
    return Plan(most_states, steps, turns)


def _take_turn(groups: dict[int, _Group], row: int) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Strike the row from every group, and return its choices and the merges that follow."""
    choices, merges = [], []
    for takers in [takers for takers in groups if takers >> row & 1]:
        group = groups.pop(takers)
        group.turns += 1
        choices.append((group.field, group.size))
        if (joined := groups.setdefault(takers ^ 1 << row, group)) is not group:
            merges.append((group.field, joined.field))
            joined.size += group.size
            joined.turns += group.turns
    return choices, merges


def _most_states(groups: dict[int, _Group], flipped_rows: int, waited: int) -> int:
    """Return an upper bound. The fields add up to the rows so far, less those that wait, which nearly fixes one."""
    counts = [1 + min(each.size, each.turns, each.size if takers else flipped_rows) for takers, each in groups.items()]
    return prod(counts) // max(counts) * min(max(counts), 1 + waited)


def count_by(turns: list[Turn]) -> int:
    ways_to = {0: 1}
    for turn in turns:
        after = defaultdict(int, ways_to if turn.is_flipped else {})
        sign = -1 if turn.is_flipped else 1
        for field, size in turn.choices:
            for state, ways in ways_to.items():
                if free := size - (state >> field & _FIELD):
                    after[state + (1 << field)] += sign * free * ways
        ways_to = defaultdict(int)
        for state, ways in after.items():
            for ended, joined in turn.merges:
                taken = state >> ended & _FIELD
                state += (taken << joined) - (taken << ended)
            if state & _FIELD >= turn.fewest_finished:
                ways_to[state] += ways
    return sum(ways * factorial(len(turns) - taken) for taken, ways in ways_to.items())
