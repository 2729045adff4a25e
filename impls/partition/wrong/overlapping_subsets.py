"""Count the subsets that have the right sum. There may be k of them that share numbers.

Verdict: wrong
"""


def solve(nums: list[int], k: int) -> bool:
    target, remainder = divmod(sum(nums), k)
    sums = [0]
    for number in nums:
        sums += [each + number for each in sums]
    return not remainder and max(nums) <= target and sums.count(target) >= k
