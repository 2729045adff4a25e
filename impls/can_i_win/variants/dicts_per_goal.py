"""The classic tutorial solution: a list, indexed by remaining goal, of dicts keyed by mask.

Each position is searched once, however many orders of moves reach it.

Technique: hash memo per goal
Backend: python
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 18
"""

from ..rules import require_room_for_memo, settled


def _wins(unused: int, goal: int, memo: list[dict[int, bool]]) -> bool:
    known = memo[goal - 1]
    if unused in known:
        return known[unused]
    for number in range(unused.bit_length(), 0, -1):
        bit = 1 << (number - 1)
        if unused & bit and (number >= goal or not _wins(unused ^ bit, goal - number, memo)):
            known[unused] = True
            return True
    known[unused] = False
    return False


def solve(max_choosable: int, desired_total: int) -> bool:
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    require_room_for_memo(max_choosable, desired_total, 100)
    return _wins((1 << max_choosable) - 1, desired_total, [{} for _ in range(desired_total)])
