"""The subsets, or the reason that there are none."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ._search import TooLong, find_split

_MOST_NUMBERS_GLUED, _MOST_STEPS = 20, 5_000_000
Solve = Callable[[list[int], int], bool]


def subsets_of(nums: list[int], k: int, solve: Solve) -> list[list[int]]:
    """Needs a split to exist. A number joins a subset if the list still splits when the two are glued together."""
    target, left, subsets = sum(nums) // k, sorted(nums, reverse=True), []
    for count in range(k, 1, -1):
        subset = [left.pop(0)]
        for number in left.copy():
            others = left.copy()
            others.remove(number)
            if 0 < number <= target - sum(subset) and solve([sum(subset) + number, *others], count):
                subset.append(number)
                left = others
        subsets.append(subset)
    return [*subsets, left]


def _by_search(nums: list[int], k: int) -> list[list[int]] | None:
    """Find the subsets by one search, for a list so long that `subsets_of` might not get all its answers."""
    with suppress(TooLong):
        return find_split(nums, k, _MOST_STEPS) if len(nums) > _MOST_NUMBERS_GLUED and k > 1 and any(nums) else None
    return None


def explain(nums: list[int], k: int, *, solve: Solve) -> Iterator[str]:
    target, remainder = divmod(sum(nums), k)
    if k > len(nums):
        yield f"There are fewer than {k} numbers."
    elif remainder:
        yield f"The numbers add up to {sum(nums)}, which {k} does not divide."
    elif max(nums) > target:
        yield f"Each subset must add up to {target}, and {max(nums)} is larger than that."
    elif not solve(nums, k):
        yield f"Each subset must add up to {target}. A search of every choice finds no such split."
    else:
        subsets = _by_search(nums, k) or subsets_of(nums, k, solve)
        assert sorted(number for subset in subsets for number in subset) == sorted(nums)
        assert len(subsets) == k and all(subset and sum(subset) == target for subset in subsets)
        yield from (f"{' + '.join(map(str, subset))} = {target}" for subset in subsets)
