"""What the race and asv time. Plain data: asv loads this file on its own, so it imports nothing of the project."""

import random
from typing import Any

SUBSETS = 4


def typical(count: int, seed: int) -> tuple[list[int], int]:
    """Redrawn until the sum and the largest number leave the answer open."""
    rng = random.Random(100 * count + seed)
    while True:
        nums = [rng.randint(1, 100) for _ in range(count)]
        if sum(nums) % SUBSETS == 0 and max(nums) * SUBSETS <= sum(nums):
            return nums, SUBSETS


def hard(count: int, seed: int) -> tuple[list[int], int]:
    """Return a list with no split, which a search learns only by trying everything.

    Each subset's sum must be odd, and only two numbers are.
    """
    rng = random.Random(100 * count + seed)
    while True:
        nums = [2 * rng.randint(20, 50) - (index < 2) for index in range(count)]
        rng.shuffle(nums)
        if sum(nums) % (2 * SUBSETS) == SUBSETS and max(nums) * SUBSETS <= sum(nums):
            return nums, SUBSETS


def repeats(count: int) -> tuple[list[int], int]:
    """Return as many of each of five values as can be, with the last number changed to make the sum divide."""
    nums = [(4, 6, 7, 9, 11)[index % 5] for index in range(count)]
    nums[-1] += -sum(nums) % SUBSETS
    return nums, SUBSETS


_LADDER = {"sizes": (8, 10, 12, 16, 18, 20, 22), "full_sizes": (*range(8, 25), 26, 28), "ranked_size": 16}
WORKLOADS: dict[str, dict[str, Any]] = {
    "typical": {
        "description": "Three random lists of values up to 100, with k = 4.",
        "inputs": lambda count: [typical(count, seed) for seed in range(3)],
        **_LADDER,
    },
    "hard": {
        "description": "Values from 39 to 100 with k = 4, where two subsets fill in many ways and a third never does.",
        "inputs": lambda count: [hard(count, 0)],
        **_LADDER,
    },
    "repeats": {
        "description": "Five small values, repeated, with k = 4.",
        "inputs": lambda count: [repeats(count)],
        "sizes": (12, 16, 20, 24),
        "full_sizes": (12, 16, 20, 24, 28, 32, 40, 60),
        "ranked_size": 16,
        "in_asv": False,
    },
}
