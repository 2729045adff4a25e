"""Pair the items of two lists so that the sum of their XORs is least. This is LeetCode 1879."""

from itertools import combinations

SIZES = (3, 6, 9)


def _search(first, second, width=None):
    states = {0: 0}
    for item in first:
        grown = {}
        for mask, total in states.items():
            for at, other in enumerate(second):
                if not mask >> at & 1:
                    grown[mask | 1 << at] = min(grown.get(mask | 1 << at, 2**40), total + (item ^ other))
        states = dict(sorted(grown.items(), key=lambda each: each[1])[:width])
    return min(states.values())


def reference(first: list[int], second: list[int]) -> int:
    return _search(first, second)


def generate(size, rng):
    return tuple([rng.randrange(10**7) for _ in range(size)] for _ in range(2))


def wrong_beam_of_70(first, second):
    return _search(first, second, 70)


def wrong_beam_of_110(first, second):
    return _search(first, second, 110)


def wrong_swaps(first, second):
    """Swaps two partners for as long as that helps."""
    for _ in first * 3:
        for a, b in combinations(range(len(first)), 2):
            if (first[a] ^ second[b]) + (first[b] ^ second[a]) < (first[a] ^ second[a]) + (first[b] ^ second[b]):
                second[a], second[b] = second[b], second[a]
    return sum(item ^ other for item, other in zip(first, second, strict=True))
