"""Memoise positions in one dict, keyed by the mask of unused numbers.

The mask fixes the remaining goal, so the goal need not be part of the key.

Technique: hash memo
Backend: python
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 18
"""

from ..rules import require_room_for_memo, settled


def _wins(unused: int, goal: int, memo: dict[int, bool]) -> bool:
    if unused in memo:
        return memo[unused]
    for number in range(unused.bit_length(), 0, -1):
        bit = 1 << (number - 1)
        if unused & bit and (number >= goal or not _wins(unused ^ bit, goal - number, memo)):
            memo[unused] = True
            return True
    memo[unused] = False
    return False


def solve(max_choosable: int, desired_total: int) -> bool:
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    require_room_for_memo(max_choosable, desired_total, 100)
    return _wins((1 << max_choosable) - 1, desired_total, {})
