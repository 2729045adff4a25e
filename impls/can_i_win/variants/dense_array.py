"""Memoise in one byte per mask.

The mask is the index, so there is no hashing, and a position costs one byte instead of a hundred.

Technique: dense memo
Backend: python
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 18
"""

from maskbench.contract.resources import require_memory

from ..rules import settled

WON, LOST = 1, 2


def _wins(unused: int, goal: int, memo: bytearray) -> bool:
    if memo[unused]:
        return memo[unused] == WON
    for number in range(unused.bit_length(), 0, -1):
        bit = 1 << (number - 1)
        if unused & bit and (number >= goal or not _wins(unused ^ bit, goal - number, memo)):
            memo[unused] = WON
            return True
    memo[unused] = LOST
    return False


def solve(max_choosable: int, desired_total: int) -> bool:
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    require_memory(1 << max_choosable)
    return _wins((1 << max_choosable) - 1, desired_total, bytearray(1 << max_choosable))
