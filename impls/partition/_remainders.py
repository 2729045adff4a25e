"""Rule out a split by the remainders of the numbers."""

from collections import Counter
from itertools import combinations, islice
from math import gcd

from ._sums import Counts

_DIVISORS = (2, 3, 5, 7, 11, 13)
_SPARE_TRIED, _MOST_REMAINDERS = 4, 10  # with more numbers than this to share out, there is mostly a way


def lacks_remainders(left: Counts, k: int, target: int) -> bool:
    """Return whether remainders rule out a split.

    If a divisor does not divide the target, each subset needs numbers that it does not divide either.
    """
    commonest = [value for value, _ in sorted(left, key=lambda pair: -pair[1])[:3]]
    for divisor in {*_DIVISORS, gcd(*commonest)}:
        if target % divisor:
            each = (value % divisor for value, times in left if value % divisor for _ in range(times))
            remainders = list(islice(each, k + _SPARE_TRIED))
            are_few = len(remainders) < k + _SPARE_TRIED and len(remainders) <= _MOST_REMAINDERS
            if len(remainders) < k or (are_few and not _can_share(remainders, k, target, divisor)):
                return True
    return False


def _can_share(remainders: list[int], k: int, target: int, divisor: int) -> bool:
    """Return whether k subsets can each get the target's remainder. The subset with the first is chosen first."""
    if k == 1 or len(remainders) < k:
        return len(remainders) >= k
    first, *others = remainders
    partners = {tuple(sorted(each)) for count in range(len(others) - k + 2) for each in combinations(others, count)}
    fitting = (each for each in partners if (first + sum(each) - target) % divisor == 0)
    rests = (Counter(others) - Counter(each) for each in fitting)
    return any(_can_share(list(rest.elements()), k - 1, target, divisor) for rest in rests)
