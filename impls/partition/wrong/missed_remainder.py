"""Fill k subsets to the sum divided by k, rounded down. What the division leaves over is never placed.

Verdict: wrong
"""

from functools import cache


def solve(nums: list[int], k: int) -> bool:
    target = sum(nums) // k

    @cache
    def fills(used: int, filled: int, subsets: int) -> bool:
        if filled == target:
            return subsets == 1 or fills(used, 0, subsets - 1)
        fitting = (i for i, number in enumerate(nums) if not used >> i & 1 and filled + number <= target)
        return any(fills(used | 1 << i, filled + nums[i], subsets) for i in fitting)

    return max(nums) <= target and fills(0, 0, k)
