"""Search for a split first, with equal numbers counted, and fill the table of bits only if that takes too long.

Pairs and greedy splits come first. Tables of subset sums, which grow as the search goes on, keep it out of dead ends.

Technique: bounded search, then bitsliced vectors
Backend: cython
Time: O(k n 2^n / 256)
Memory: O(2^n / 16)
Comfortable size: 30
Threads: many
Takes: lists
"""

from contextlib import suppress
from math import inf

from .._kernel import by_table
from .._search import TooLong, find_split
from ..rules import MOST_NUMBERS, settled

from maskbench.contract.resources import OutOfRange, fits_in_memory

cdef enum:
    MOST_NUMBERS_OF_A_SHORT_JOB = 24
    MOST_SETS_OF_A_SHORT_JOB = 7 << 24  # counted once for each subset
    # The search then costs at most about half of what the table does. For two subsets, that is only read once.
    SETS_FOR_A_STEP = 1 << 15
    SETS_FOR_A_STEP_IN_HALVES = 1 << 22
    FEWEST_STEPS = 600
    MOST_STEPS = 5_000_000


def solve(list nums, k):
    if len(nums) <= MOST_NUMBERS_OF_A_SHORT_JOB and k <= MOST_SETS_OF_A_SHORT_JOB >> len(nums):
        return by_table(nums, k)
    if (answer := settled(nums, k, inf)) is not None:
        return answer
    positive = [number for number in nums if number]
    sets = <object>1 << min(len(positive), MOST_NUMBERS)
    steps = FEWEST_STEPS + sets // (SETS_FOR_A_STEP if k > 2 else SETS_FOR_A_STEP_IN_HALVES)
    with suppress(TooLong):
        return find_split(nums, k, min(steps, MOST_STEPS)) is not None
    if steps < MOST_STEPS and (sum(nums) >= 2**63 or not fits_in_memory(sets // 16)):  # no table can follow
        with suppress(TooLong):
            return find_split(nums, k, MOST_STEPS) is not None
    if len(positive) > MOST_NUMBERS:
        raise OutOfRange(f"a search did not settle it, and the table takes at most {MOST_NUMBERS} numbers")
    return by_table(positive, k)
