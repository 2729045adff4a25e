"""Ryser's formula: inclusion and exclusion over the sets of rows, in Gray code order.

Each set differs from the last by one row, so the column sums are updated and not added afresh. It needs no table.

Technique: inclusion and exclusion
Backend: python
Time: O(n 2^n)
Memory: O(n)
Comfortable size: 19
"""

from math import prod
from operator import add, sub

from ..rules import require_few_rows


def solve(matrix: list[list[int]]) -> int:
    n = len(matrix)
    require_few_rows(n)
    sums, total = [0] * n, 0
    for step in range(1, 1 << n):
        row = (step & -step).bit_length() - 1
        is_joining = (step ^ step >> 1) >> row & 1
        sums = list(map(add if is_joining else sub, sums, matrix[row]))
        total += -prod(sums) if (n - step) % 2 else prod(sums)  # the set's size is odd when the step is
    return total
