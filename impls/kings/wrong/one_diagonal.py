"""Shift the row above one way only. Kings may then touch along the other diagonal.

Verdict: wrong
"""

from functools import cache


def solve(n: int, k: int) -> int:
    rows = [row for row in range(1 << n) if not row & row << 1]

    @cache
    def ways(left: int, above: int, kings: int) -> int:
        if left == 0 or kings < 0:
            return int(kings == 0)
        return sum(ways(left - 1, row, kings - row.bit_count()) for row in rows if not row & (above | above << 1))

    return ways(n, 0, k)
