"""Split the matrix into blocks that no matching crosses, and count each in the way that is expected to be quickest.

A sparse block gets a table over its few open columns, and one with a pattern gets a table over counts of alike columns.
Any other gets Glynn's formula.

Technique: blocks, then a table or signs
Backend: cython
Time: O(n 2^n / 8)
Memory: O(n^2)
Comfortable size: 28
Threads: many
"""

from functools import partial

import numpy as np

from .._alike_columns import count_by, plan_for
from .._kernel import by_open_columns, by_signs
from .._reductions import blocks_of, find_matching, members, narrowest_sweep

from maskbench.contract.resources import fits_in_memory

# Costs are in patterns of signs, each of which takes Glynn's formula about a nanosecond.
cdef enum:
    MOST_ROWS_OF_A_SHORT_JOB = 17
    MOST_DENSE_ROWS = 21  # up to here, looking at a dense matrix would add a good part to its millisecond
    COST_OF_AN_OPEN_STEP = 8
    COST_OF_AN_ALIKE_STEP = 50
    COST_OF_ORDERING_A_ROW = 8000
    MOST_ORDERS = 6
    MOST_ALIKE_STEPS = 1 << 30
    BYTES_TO_NUMBER_A_SET = 64
    BYTES_IN_A_DICT = 200


def solve(matrix):
    size = len(matrix)
    if size <= MOST_ROWS_OF_A_SHORT_JOB or (size <= MOST_DENSE_ROWS and 2 * np.count_nonzero(matrix) > size**2):
        return by_signs(matrix.tolist())
    rows = _masks_of(matrix)
    row_of, stuck = find_matching(rows)
    if stuck:
        return 0
    count = 1
    for numbers, columns in blocks_of(rows, row_of):
        if len(numbers) == size:
            return _count_block(matrix)
        if len(numbers) > 1:
            count *= _count_block(matrix[np.ix_(numbers, list(members(columns)))])
    return count


def _masks_of(matrix):
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(matrix, axis=1, bitorder="little")]


def _count_block(matrix):
    size, count = len(matrix), partial(by_signs, matrix.tolist())
    if size <= MOST_ROWS_OF_A_SHORT_JOB:
        return count()
    rows, columns = _masks_of(matrix), _masks_of(matrix.T)
    cost, cost_of_ordering = <object>1 << (size - 1), COST_OF_ORDERING_A_ROW * size
    bytes_for_a_count = sum([row.bit_count().bit_length() for row in rows]) // 8 + 8

    if 2 * np.count_nonzero(matrix) < size**2:
        orders = min(MOST_ORDERS, cost // (2 * cost_of_ordering))
        sweep = narrowest_sweep(rows, columns, orders, cost_of_ordering // COST_OF_AN_OPEN_STEP)
        if sweep and COST_OF_AN_OPEN_STEP * sweep.steps < cost:
            if fits_in_memory(3 * sweep.most_sets * (BYTES_TO_NUMBER_A_SET + bytes_for_a_count)):
                cost, count = COST_OF_AN_OPEN_STEP * sweep.steps, partial(by_open_columns, sweep.rows)

    # The transposed matrix has the same permanent.
    for lines, across in ((rows, columns), (columns, rows)):
        mostly_ones = sum([<object>1 << line for line in range(size) if 2 * lines[line].bit_count() > size])
        for flipped in {mostly_ones, 0}:
            if cost > 4 * cost_of_ordering:
                plan = plan_for(lines, across, flipped, min(cost // COST_OF_AN_ALIKE_STEP, MOST_ALIKE_STEPS))
                if plan and fits_in_memory(3 * plan.most_states * (BYTES_IN_A_DICT + bytes_for_a_count)):
                    cost, count = COST_OF_AN_ALIKE_STEP * plan.steps, partial(count_by, plan.turns)
    return count()
