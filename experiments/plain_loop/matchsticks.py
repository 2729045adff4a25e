"""Can all the sticks form a square? This is LeetCode 473."""

import random
from itertools import combinations

SIZES = (6, 10, 14)


def reference(sticks: list[int]) -> bool:
    side, rest = divmod(sum(sticks), 4)
    states = set() if rest else {(0, 0, 0, 0)}
    for stick in sorted(sticks, reverse=True):
        grown = (sorted((*old[:at], old[at] + stick, *old[at + 1 :])) for old in states for at in range(4))
        states = {tuple(each) for each in grown if each[-1] <= side}
    return bool(states)


def generate(size, rng):
    return ([rng.randint(1, 40) for _ in range(size)],)


def wrong_side_by_side(sticks):
    """Builds each side for good before the next, as in LeetCode-Feedback's report 3853."""
    side, rest = divmod(sum(sticks), 4)

    def without_a_side(left, need):
        if need == 0:
            return left
        for at, stick in enumerate(left):
            if stick <= need and (found := without_a_side(left[at + 1 :], need - stick)) is not None:
                return left[:at] + found
        return None

    left = None if rest else sorted(sticks, reverse=True)
    for _ in range(3):
        left = left and without_a_side(left, side)
    return bool(left)


def wrong_annealing(sticks):
    """Swaps at random for a fixed time, as in report 7587."""
    side, rest = divmod(sum(sticks), 4)
    rng = random.Random(0)
    for _ in range(0 if rest or len(sticks) < 4 or max(sticks) > side else 3000):
        rng.shuffle(sticks)
        sums = [0] * 4
        for stick in sticks:
            sums[next((at for at in range(4) if sums[at] + stick <= side), 0)] += stick
        if sums == [side] * 4:
            return True
    return False


def wrong_short_sides(sticks):
    """Takes it that some side has at most two sticks."""
    side = sum(sticks) / 4
    return reference(sticks) and any(sum(few) == side for count in (1, 2) for few in combinations(sticks, count))
