"""Backtracking that places large numbers first, and skips a bucket as full as one already tried.

It usually finds a split at once. Where there is none, it has no memo to stop it repeating itself.

Technique: pruned backtracking
Backend: python
Time: O(k^n / k!)
Memory: O(n)
Comfortable size: 14
"""

from ..rules import settled


def _fits(nums: list[int], index: int, room: list[int]) -> bool:
    if index == len(nums):
        return True
    tried = set()
    for bucket in range(len(room)):
        if nums[index] <= room[bucket] and room[bucket] not in tried:
            tried.add(room[bucket])
            room[bucket] -= nums[index]
            if _fits(nums, index + 1, room):
                return True
            room[bucket] += nums[index]
    return False


def solve(nums: list[int], k: int) -> bool:
    if (answer := settled(nums, k)) is not None:
        return answer
    return _fits(sorted(nums, reverse=True), 0, [sum(nums) // k] * k)
