"""How long is the longest strictly rising subsequence? This is LeetCode 300."""

from bisect import bisect_left, bisect_right

SIZES = (10, 100, 1000)


def _by_piles(items, find=bisect_left, most=None):
    tops = []
    for item in items:
        at = find(tops, item)
        tops[at : at + 1] = [item] if at != most else []
    return len(tops)


def reference(items: list[int]) -> int:
    return _by_piles(items)


def generate(size, rng):
    return ([rng.randint(-(10**6), 10**6) for _ in range(size)],)


def wrong_allows_ties(items):
    return _by_piles(items, bisect_right)


def wrong_64_piles(items):
    return _by_piles(items, most=64)


def wrong_zero_is_missing(items):
    return _by_piles(filter(None, items))
