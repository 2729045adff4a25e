"""Fill one subset at a time, and memoise in a dict keyed by the mask of used numbers.

The mask fixes how full the open subset is, so that need not be part of the key.

Technique: hash memo
Backend: python
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 18
"""

from maskbench.contract.resources import require_memory

from ..rules import settled


def _splits(nums: list[int], target: int, used: int, filled: int, memo: dict[int, bool]) -> bool:
    if used not in memo:
        memo[used] = False
        for index, number in enumerate(nums):
            is_open = not used >> index & 1 and filled + number <= target
            if is_open and _splits(nums, target, used | 1 << index, (filled + number) % target, memo):
                memo[used] = True
                break
    return memo[used]


def solve(nums: list[int], k: int) -> bool:
    if (answer := settled(nums, k)) is not None:
        return answer
    require_memory(100 << len(nums))
    return _splits(nums, sum(nums) // k, 0, 0, {(1 << len(nums)) - 1: True})
