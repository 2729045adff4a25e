"""Skip the test that the total can be reached. Whoever runs out of numbers is then taken to lose.

Verdict: wrong
"""

from functools import cache


def solve(max_choosable: int, desired_total: int) -> bool:
    @cache
    def wins(used: int, goal: int) -> bool:
        unused = (number for number in range(max_choosable, 0, -1) if not used >> number & 1)
        return any(number >= goal or not wins(used | 1 << number, goal - number) for number in unused)

    return wins(0, desired_total)
