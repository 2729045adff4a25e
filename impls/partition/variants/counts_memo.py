"""Memoise on how many of each value are left, instead of on which numbers are.

Four equal numbers make 5 states here and 16 in a mask. With all values different, it is a slower mask.

Technique: memo on counts
Backend: python
Time: O(n 2^n)
Memory: O(n 2^n)
Comfortable size: 17
"""

from collections import Counter
from math import prod

from maskbench.contract.resources import require_memory

from ..rules import settled

Counts = tuple[int, ...]


def _splits(values: list[int], target: int, left: Counts, filled: int, memo: dict[Counts, bool]) -> bool:
    if left not in memo:
        memo[left] = False
        for index, value in enumerate(values):
            if left[index] and filled + value <= target:
                fewer = (*left[:index], left[index] - 1, *left[index + 1 :])
                if _splits(values, target, fewer, (filled + value) % target, memo):
                    memo[left] = True
                    break
    return memo[left]


def solve(nums: list[int], k: int) -> bool:
    if (answer := settled(nums, k)) is not None:
        return answer
    counts = Counter(nums)
    require_memory((150 + 8 * len(counts)) * prod(count + 1 for count in counts.values()))
    return _splits(list(counts), sum(nums) // k, tuple(counts.values()), 0, {(0,) * len(counts): True})
