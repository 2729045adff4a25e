"""Let functools.cache keep the memo.

The cached function is made anew for each call, so that no call finds an earlier one's work.

Technique: cached function
Backend: python
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 18
"""

from functools import cache

from ..rules import require_room_for_memo, settled


def solve(max_choosable: int, desired_total: int) -> bool:
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    require_room_for_memo(max_choosable, desired_total, 200)

    @cache
    def wins(unused: int, goal: int) -> bool:
        for number in range(unused.bit_length(), 0, -1):
            bit = 1 << (number - 1)
            if unused & bit and (number >= goal or not wins(unused ^ bit, goal - number)):
                return True
        return False

    answer = wins((1 << max_choosable) - 1, desired_total)
    wins.cache_clear()  # the function refers to itself, so its cache would wait for the garbage collector
    return answer
