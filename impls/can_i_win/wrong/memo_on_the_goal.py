"""Key the memo on the remaining goal. Different sets of numbers can leave the same goal.

Verdict: wrong
"""


def solve(max_choosable: int, desired_total: int) -> bool:
    memo: dict[int, bool] = {}

    def wins(used: int, goal: int) -> bool:
        if goal not in memo:
            unused = (number for number in range(max_choosable, 0, -1) if not used >> number & 1)
            memo[goal] = any(number >= goal or not wins(used | 1 << number, goal - number) for number in unused)
        return memo[goal]

    return max_choosable * (max_choosable + 1) // 2 >= desired_total and wins(0, desired_total)
