"""Place kings cell by cell, with no memo.

It reaches every placement one at a time, so its time is at least the answer.

Technique: backtracking
Backend: python
Time: O(answer n^2)
Memory: O(k)
Comfortable size: 6
"""

from maskbench.contract.masks import has_bit

from ..rules import settled


def _count(cell: int, attacked: int, left: int, n: int) -> int:
    """Placements of `left` kings from this cell on. Each row has one extra cell, so attacks do not wrap round."""
    if left == 0:
        return 1
    ways = 0
    for here in range(cell, n * (n + 1)):
        if here % (n + 1) != n and not has_bit(attacked, here):
            ways += _count(here + 2, attacked | 0b111 << (here + n), left - 1, n)
    return ways


def solve(n: int, k: int) -> int:
    if (answer := settled(n, k)) is not None:
        return answer
    return _count(0, 0, k, n)
