"""Look for a split one subset at a time, with equal numbers counted and not told apart. The work is bounded."""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import compress
from math import gcd

from ._remainders import lacks_remainders
from ._shortcuts import Split, dealt_out, greedy_split, has_no_even_share, take_pairs
from ._sums import Sums

Left = tuple[tuple[int, int], ...]  # each value that is left, with how many there are of it
_MOST_BYTES_OF_SUMS = 512 << 20  # for all the subsets together
_SUBSETS_FOR_A_STEP = _COUNTS_FOR_A_STEP = 16
_HEAD_START = 400  # in steps, for the search that needs no set-up
_STEPS_AFTER_DEALING = 1000  # what is left then is worth trying only if it is easy


class TooLong(Exception):
    """The search has used up its steps, and knows nothing."""


def find_split(nums: list[int], k: int, most_steps: int) -> Split | None:
    """Return a split into k subsets, or None if there is none.

    The sum must be positive, k must divide it, and each number must fit in a subset.
    """
    left, target = Counter(nums), sum(nums) // k
    zeros = [0] * left.pop(0, 0)
    subsets = take_pairs(left, target)
    if others := k - len(subsets):
        if has_no_even_share(left, others, target):
            return None
        found = greedy_split(left, others, target) or _by_dealing(left, others, target)
        if not (found := found or _by_search(left, others, target, most_steps)):
            return None
        subsets += found
    return [subsets[0] + zeros, *subsets[1:]]


def _by_dealing(left: Counter[int], k: int, target: int) -> Split | None:
    """Deal out all the copies. Failing that, keep back those that are small enough to even out the rest."""
    largest_left_over = max((value for value, count in left.items() if count % k), default=0)
    for above in (0, largest_left_over):
        copies, rest = dealt_out(left, k, above)
        if copies and rest and max(rest) <= (rests_target := target - sum(copies)):
            with suppress(TooLong):
                if found := _by_search(rest, k, rests_target, _STEPS_AFTER_DEALING):
                    return [subset + copies for subset in found]
    return None


def _by_search(left: Counter[int], k: int, target: int, most_steps: int) -> Split | None:
    """Needs k >= 2."""
    if target % (unit := gcd(*left)):  # every sum of them is a multiple of the unit
        return None
    in_units = tuple(sorted(((value // unit, count) for value, count in left.items()), reverse=True))
    found = _Search(target // unit, most_steps, _MOST_BYTES_OF_SUMS // k).split(in_units, k)
    return found and [[unit * number for number in subset] for subset in found]


class _Search:
    def __init__(self, target: int, most_steps: int, bytes_for_a_subset: int) -> None:
        self.target, self.steps_left, self.bytes_for_a_subset = target, most_steps, bytes_for_a_subset
        self.failed: set[Left] = set()

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooLong

    def split(self, left: Left, k: int) -> Split | None:
        """Share the steps evenly among three searches, since each can take long over what another finds easy."""
        searches = [self.attempts(left, k, None), self.placings(left, k), self.fresh_attempts(left, k)]
        spent = [_HEAD_START, 0, _HEAD_START] if k > 2 else [0]  # with two subsets, the first has no dead end
        while True:
            turn, steps_before = spent.index(min(spent)), self.steps_left
            if (found := next(searches[turn], None)) != []:
                return found
            spent[turn] += steps_before - self.steps_left

    def fresh_attempts(self, left: Left, k: int) -> Iterator[Split]:
        """Start again in a random order at each dead end, since a wrong first subset can hide a split for long."""
        rng = random.Random(0)
        while (found := next(self.attempts(left, k, rng), None)) is not None:
            yield found

    def placings(self, left: Left, k: int) -> Iterator[Split]:
        """Place the numbers one at a time, the largest first. That soon shows if the large ones cannot all fit."""
        numbers, room = [value for value, count in left for _ in range(count)], [self.target] * k
        untried, places = [[self.target]], list[int]()  # subsets with the same room are alike, so a choice is a room
        while untried:
            if len(places) == len(untried):
                room[places.pop()] += numbers[len(untried) - 1]
            if not untried[-1]:
                untried.pop()
                yield []
                continue
            self.spend(1 + k // _SUBSETS_FOR_A_STEP)
            places.append(room.index(untried[-1].pop()))
            room[places[-1]] -= numbers[len(places) - 1]
            if len(places) == len(numbers):
                yield [list(compress(numbers, (place == subset for place in places))) for subset in range(k)]
                return
            number = numbers[len(places)]
            fitting = {each for each in room if each == number or each - number >= numbers[-1]}
            untried.append(sorted(fitting, reverse=True))

    def attempts(self, left: Left, k: int, rng: random.Random | None) -> Iterator[Split]:
        """Yield an empty list at each dead end, and then the split if there is one.

        It has a stack of its own, since there may be thousands of subsets.
        """
        stack, chosen = [(left, self.subsets(left, k, rng))], list[list[int]]()
        while stack:
            left, choices = stack[-1]
            if (subset := next(choices, None)) is None:
                self.failed.add(stack.pop()[0])
                if stack:
                    yield []
                continue
            chosen[len(stack) - 1 :] = [subset]
            rest = dict(left)
            for number in subset:
                rest[number] -= 1
                if not rest[number]:
                    del rest[number]
            if len(chosen) == k - 1:  # what is left has the right sum
                yield [*chosen, list(Counter(rest).elements())]
                return
            stack.append((after := tuple(rest.items()), self.subsets(after, k - len(chosen), rng)))

    def subsets(self, left: Left, k: int, rng: random.Random | None) -> Iterator[list[int]]:
        """Yield each subset that adds up to the target and holds the largest number, which some subset must."""
        self.spend(len(left))
        if left in self.failed or lacks_remainders(left, k, self.target):
            return
        (largest, count), *others = left
        others = [(largest, count - 1), *(rng.sample(others, len(others)) if rng else others)]
        sums = Sums(others, self.target - largest, self.bytes_for_a_subset)
        # For each value that is being decided: the sum that is needed from it on, and the counts left to try.
        needs, untried, taken = [self.target - largest], list[Iterator[int]](), list[int]()
        while True:
            place = len(needs) - 1
            if not needs[-1]:
                yield [
                    largest,
                    *(value for (value, _), count in zip(others, taken, strict=False) for _ in range(count)),
                ]
            elif sums.may_make(place, needs[-1]):
                most = min(others[place][1], needs[-1] // others[place][0])
                self.spend(1 + most // _COUNTS_FOR_A_STEP + sums.earn_a_step())
                untried.append(iter(rng.sample(range(most + 1), most + 1) if rng and most else range(most, -1, -1)))
            while untried and (count := next(untried[-1], -1)) < 0:
                untried.pop()
            if not untried:
                return
            place = len(untried) - 1
            taken[place:], needs[place + 1 :] = [count], [needs[place] - count * others[place][0]]
