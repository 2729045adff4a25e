"""Families of lists to split. Each function takes a length and a random generator, and returns the numbers and k."""

from itertools import pairwise
from random import Random

Split = tuple[list[int], int]
SIZES = (18, 24, 30, 42, 60, 600)


def _drawn(n: int, k: int, least: int, most: int, rng: Random) -> Split:
    return _divisible([rng.randint(least, most) for _ in range(n)], k)


def _divisible(nums: list[int], k: int) -> Split:
    return [*nums[:-1], nums[-1] + -sum(nums) % k], k


def _planted(n: int, k: int, target: int, rng: Random) -> Split:
    cuts = ([0, *sorted(rng.sample(range(1, target), n // k - 1)), target] for _ in range(k))
    return [end - start for each in cuts for start, end in pairwise(each)], k


def small_numbers(n: int, rng: Random) -> Split:
    return _drawn(n, 4, 1, 100, rng)


def many_subsets(n: int, rng: Random) -> Split:
    return _drawn(n, n // 3, 1, 40, rng)


def two_halves(n: int, rng: Random) -> Split:
    return _drawn(n, 2, 1, 10**7, rng)


def three_parts(n: int, rng: Random) -> Split:
    return _drawn(n, 3, 1, 10**5, rng)


def nearly_equal(n: int, rng: Random) -> Split:
    return _drawn(n, 3, 1000, 1030, rng)


def nearly_equal_and_uneven(n: int, rng: Random) -> Split:
    return _drawn(n + 1, 3, 10_000, 10_030, rng)


def planted_triples(n: int, rng: Random) -> Split:
    return _planted(n, n // 3, 1000, rng)


def planted_sixes(n: int, rng: Random) -> Split:
    return _planted(n, n // 6, 10**6, rng)


def planted_pairs(n: int, rng: Random) -> Split:
    return _planted(n, n // 2, 10**15, rng)


def copies(n: int, rng: Random) -> Split:
    return [rng.randrange(10**15) for _ in range(n // 3 - 2)] * 3 + [6, 3, 3, 2, 2, 2], 3


def few_values(n: int, rng: Random) -> Split:
    return _divisible(rng.choices([rng.randint(20, 200) for _ in range(4)], k=n), 5)


def counting_up(n: int, rng: Random) -> Split:
    return _divisible(list(range(1, n + 1)), n // 3)


def squares(n: int, rng: Random) -> Split:
    return _divisible([each**2 for each in range(1, n + 1)], 5)


def powers_of_two(n: int, rng: Random) -> Split:
    return _divisible([1 << rng.randrange(10) for _ in range(n)], 3)


def two_odd_numbers(n: int, rng: Random) -> Split:
    nums = [2 * rng.randint(20, 50) - (place < 2) for place in range(n)]
    return [*nums[:-1], nums[-1] + (4 - sum(nums)) % 8], 4


def nearly_all_multiples(n: int, rng: Random) -> Split:
    return _divisible([17 * rng.randint(5, 40) + (place < 3) for place in range(n)], 4)


def too_many_large(n: int, rng: Random) -> Split:
    """Nine numbers are each above a third of the target, and four subsets have room for eight."""
    large = [rng.randint(3400, 3500) for _ in range(9)]
    return large + _planted(n - 9, 1, 40_000 - sum(large), rng)[0], 4


def shuffled(split: Split, rng: Random) -> Split:
    return rng.sample(split[0], len(split[0])), split[1]


FAMILIES = (
    *(small_numbers, many_subsets, two_halves, three_parts, nearly_equal, nearly_equal_and_uneven, planted_triples),
    *(planted_sixes, planted_pairs, copies, few_values, counting_up, squares, powers_of_two, two_odd_numbers),
    *(nearly_all_multiples, too_many_large),
)
