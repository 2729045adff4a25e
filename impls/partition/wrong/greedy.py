"""Give each number, largest first, to the emptiest subset. That comes close, but can miss an exact split.

Verdict: wrong
"""


def solve(nums: list[int], k: int) -> bool:
    sums = [0] * k
    for number in sorted(nums, reverse=True):
        sums[sums.index(min(sums))] += number
    return len(set(sums)) == 1
