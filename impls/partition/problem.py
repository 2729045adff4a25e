"""Partition into k subsets of equal sum (LeetCode 698)."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, pairwise

from maskbench.contract import Args, Boolean, Integer, Judge, ListOf, Parameter, Problem, workloads_from

from .workloads import WORKLOADS, hard, typical


def reference(nums: list[int], k: int) -> bool:
    """List every way to group the numbers, with no masks, target or pruning."""
    groupings: list[list[int]] = [[]]  # each holds its groups' sums
    for number in nums:
        joined = [[*sums[:i], sums[i] + number, *sums[i + 1 :]] for sums in groupings for i in range(len(sums))]
        groupings = joined + [[*sums, number] for sums in groupings]
    return any(len(sums) == k and len(set(sums)) == 1 for sums in groupings)


def allows(nums: list[int], k: int) -> bool:
    return k <= len(nums) <= 16 and min(nums) >= 1 and max(nums) <= 10_000 and max(Counter(nums).values()) <= 4


def generate(count: int, rng: random.Random) -> Args:
    """Draw a list. Most random ones plainly have no split, so half are made from one, and some of those then spoilt."""
    # Subsets of about three numbers leave most room to go wrong, and many small ones make a search slowest.
    k = max(1, rng.choice((count // 3, (count + 1) // 3, rng.randint(1, (count + 1) // 2), rng.randint(1, count))))
    largest = rng.choice((count // 2 + 3, count + 4, 2 * count + 4, 50, 100, 9_000))
    kind = rng.randrange(8)
    if count > 11 and rng.randrange(6) == 0:
        return _with_large_sums(count, rng)
    if kind < 4:
        nums = [rng.randint(1, largest) for _ in range(count)]
        nums[-1] += -sum(nums) % k if kind < 3 else 0
        return nums, k
    nums = _with_a_split(count, k, largest + count // k, rng)
    for _ in range(rng.randint(1, 2) if kind > 5 else 0):  # a near miss, with the same sum
        giver, taker = rng.randrange(count), rng.randrange(count)
        moved = min(nums[giver] - 1, rng.randint(1, 2))
        nums[giver] -= moved
        nums[taker] += moved
    return nums, k


def _with_large_sums(count: int, rng: random.Random) -> Args:
    """Draw a list that splits into a few subsets, whose sums overrun a small table or a 16-bit integer."""
    k = rng.randint(2, 4)
    subsets = [[rng.randint(5_000, 7_000) for _ in range(first, count, k)] for first in range(k)]
    target = sum(subsets[0])
    for subset in subsets:
        each, rest = divmod(target - sum(subset), len(subset))
        subset[:] = [number + each + (place < rest) for place, number in enumerate(subset)]
    return rng.sample([number for subset in subsets for number in subset], count), k


def _with_a_split(count: int, k: int, target: int, rng: random.Random) -> list[int]:
    """Cut k equal lengths into pieces. With a large target, that is the only way to put them together."""
    cuts = rng.sample(range(k * (target - 1)), count - k)
    ends = sorted([*(cut + cut // (target - 1) + 1 for cut in cuts), *range(0, k * target + 1, target)])
    nums = [end - start for start, end in pairwise(ends)]
    rng.shuffle(nums)
    return nums


def _every_list(values: Iterable[int], longest: int) -> Iterator[Args]:
    """Yield every list of these values, with each k that divides its sum and the first that does not."""
    for length in range(1, longest + 1):
        for nums in combinations_with_replacement(values, length):
            others = [k for k in range(2, length + 2) if sum(nums) % k]
            counts = [k for k in range(1, length + 2) if k not in others[1:]]
            yield from (([*nums[1::2], *nums[::2]], k) for k in counts)


def _seeded(counts: Iterable[int], each: int) -> Iterator[Args]:
    """Small values, which make both answers common."""
    rng = random.Random(698)
    for count in [count for count in counts for _ in range(each)]:
        k = rng.randint(2, count // 2)
        nums = [rng.randint(2, count + 6) for _ in range(count)]
        nums[-1] += -sum(nums) % k
        yield nums, k


def edge_cases() -> Iterator[tuple[Args, bool]]:
    yield from ((([7], 1), True), (([7], 2), False), (([5, 5, 5, 5], 4), True), (([10_000] * 4, 2), True))
    yield from ((([0, 0, 0], 3), True), (([0, 0, 0], 4), False), (([0, 3, 0, 3], 2), True))
    yield ([3, 3, 2, 2, 2], 2), True  # giving the largest number to the emptiest subset fails
    yield ([2, 2, 2, 2, 3, 4, 5], 4), False  # four subsets add up to 5, but they overlap
    for unit in (2**31, 2**53, 2**59, 2**70):
        yield from ((([unit + 1, unit, unit + 1, unit], 2), True), (([unit + 2, unit, unit, unit], 2), False))


def edge_name(nums: list[int], k: int) -> str | None:
    if sum(nums) % k:
        return "a sum that k does not divide"
    if max(nums) * k > sum(nums):
        return "a number larger than a subset's sum"
    return "k = 1" if k == 1 else None


def judge_inputs() -> list[Args]:
    listed = [*_every_list(range(1, 5), 4), *_seeded(range(5, 11), 25), *_seeded((11, 12), 4)]
    return [args for args in (*listed, *(args for args, _ in edge_cases())) if allows(*args)]


PROBLEM = Problem(
    title="Partition into equal sums",
    statement="Can the numbers be split into k non-empty subsets that all have the same sum?",
    parameters=(
        Parameter("nums", ListOf(Integer(low=0), may_be_empty=False), aliases=("numbers",)),
        Parameter("k", Integer(low=1)),
    ),
    answer=Boolean(),
    example=(([4, 3, 2, 3, 5, 2, 1], 4), True),
    reference=reference,
    small_inputs=lambda: [*_every_list(range(4), 4), *_seeded((5, 6, 7), 20)],
    edge_cases=edge_cases,
    edge_name=edge_name,
    larger_inputs=lambda: [*_seeded(range(8, 13), 6), *_seeded(range(13, 21), 2), hard(12, 1), typical(22, 1)],
    generate=generate,
    size_name="n",
    growth="exponential",
    workloads=workloads_from(WORKLOADS),
    story=(
        "backtracking",
        "pruned_backtracking",
        "dense_array",
        "cython_dense",
        "cython_bitsliced",
        "cython_search_first",
    ),
    defaults=("cython_search_first", "dict_memo"),
    counted_size=10,
    judge=Judge(
        method="canPartitionKSubsets",
        allows=allows,
        inputs=judge_inputs,
        quick_sizes=range(4, 12),
        hardest=lambda: [args for args in (*_seeded((16,), 4), typical(16, 0), hard(14, 0)) if allows(*args)],
        as_stdin=lambda nums, k: f"{len(nums)} {k}\n{' '.join(map(str, nums))}\n",
    ),
)
