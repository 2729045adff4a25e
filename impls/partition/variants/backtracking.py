"""Put each number in turn into any bucket that has room, and undo it if the rest fails.

The buckets are interchangeable, so a dead end is met again in each of their k! orders.

Technique: backtracking
Backend: python
Time: O(k^n)
Memory: O(n)
Comfortable size: 10
"""

from ..rules import settled


def _fits(nums: list[int], index: int, room: list[int]) -> bool:
    if index == len(nums):
        return True
    for bucket in range(len(room)):
        if nums[index] <= room[bucket]:
            room[bucket] -= nums[index]
            if _fits(nums, index + 1, room):
                return True
            room[bucket] += nums[index]
    return False


def solve(nums: list[int], k: int) -> bool:
    if (answer := settled(nums, k)) is not None:
        return answer
    return _fits(nums, 0, [sum(nums) // k] * k)
