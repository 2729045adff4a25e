"""Pair up two lists so that the sum of the XORs is least."""

from itertools import permutations

SIZES = (4, 8, 11, 14)  # the race climbs these; the last is the judge's limit, and is ranked


def reference(left: list[int], right: list[int]) -> int:
    """Slow, and plainly right."""
    return min(sum(a ^ b for a, b in zip(left, order)) for order in permutations(right))


def generate(size, rng):
    """The arguments for one call, at any size from 1 to the last of SIZES. rng is a random.Random."""
    return [rng.randrange(10**7) for _ in range(size)], [rng.randrange(10**7) for _ in range(size)]
