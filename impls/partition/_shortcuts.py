"""Subsets that can be had with no search. The numbers are positive, and are counted by value."""

from collections import Counter
from heapq import heapreplace

Split = list[list[int]]


def take_pairs(left: Counter[int], target: int) -> Split:
    """Take out each number that is the target, and each pair that adds up to it.

    If there is a split, there is one with such a pair as a subset. Where the two lie apart, the numbers beside the
    first add up to the second, and can change places with it.
    """
    subsets = [[target] for _ in range(left.pop(target, 0))]
    for value in [value for value in left if 2 * value >= target and target - value in left]:
        pairs = left[value] // 2 if 2 * value == target else min(left[value], left[target - value])
        subsets += ([value, target - value] for _ in range(pairs))
        for each in (value, target - value):
            left[each] -= pairs
            if not left[each]:
                del left[each]
    return subsets


def has_no_even_share(left: Counter[int], k: int, target: int) -> bool:
    """Return whether their count rules a split out. Some subset has at least a kth of them, and some at most."""
    numbers = sorted(left.elements())
    fewest, most = len(numbers) // k, -(-len(numbers) // k)
    return sum(numbers[:most]) > target or sum(numbers[len(numbers) - fewest :]) < target


def greedy_split(left: Counter[int], k: int, target: int) -> Split | None:
    """Give each number, the largest first, to the subset with the least sum. None proves nothing."""
    subsets: Split = [[] for _ in range(k)]
    least_first = [(0, place) for place in range(k)]
    for number in sorted(left.elements(), reverse=True):
        total, place = least_first[0]
        if total + number > target:
            return None
        subsets[place].append(number)
        heapreplace(least_first, (total + number, place))
    return subsets


def dealt_out(left: Counter[int], k: int, above: int) -> tuple[list[int], Counter[int]]:
    """Return the numbers above this of which every subset can have a copy, and the rest.

    The copies add the same to each subset, so a split of the rest gives a split of them all. The converse is false.
    """
    copies = [value for value, count in left.items() if value > above for _ in range(count // k)]
    return copies, left - Counter(copies * k)
