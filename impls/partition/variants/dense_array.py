"""Bottom-up over every mask, recording how full the open subset is.

It takes much the same time on every input of a size: no lucky early finish, and no bad case.

Technique: dense table
Backend: python
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 18
"""

from maskbench.contract.resources import require_memory

from ..rules import settled

UNREACHED = -1


def solve(nums: list[int], k: int) -> bool:
    if (answer := settled(nums, k)) is not None:
        return answer
    require_memory(40 << len(nums))
    target = sum(nums) // k
    filled = [UNREACHED] * (1 << len(nums))  # by mask of used numbers
    filled[0] = 0
    for used, level in enumerate(filled):
        if level != UNREACHED:
            for index, number in enumerate(nums):
                if not used >> index & 1 and level + number <= target:
                    filled[used | 1 << index] = (level + number) % target
    return filled[-1] == 0
