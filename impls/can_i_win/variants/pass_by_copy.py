"""The tutorial's bug: dicts_per_goal with the memo passed by value.

Answers stay right, but every call copies the table and every write is lost, so the memo never has a hit.

Technique: copied memo
Backend: python
Time: O(n^2 n!)
Memory: O(n^3)
Comfortable size: 11
"""

from ..rules import settled


def _wins(unused: int, goal: int, memo: list[dict[int, bool]]) -> bool:
    memo = [dict(table) for table in memo]  # what C++ does to a parameter with no &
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
    return _wins((1 << max_choosable) - 1, desired_total, [{} for _ in range(desired_total)])
