"""Backward induction on 64 positions at once, one bit each, compiled by Numba.

A word holds the subsets of 1..6, and its index says which larger numbers are used. Taking a larger number is an OR
of whole words. Blocks of words with equally many of the largest numbers used are shared among threads.

Technique: bitsliced words
Backend: numba
Time: O(n 2^n / 64)
Memory: O(2^n / 8)
Comfortable size: 28
Threads: many
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit
from numpy.typing import NDArray

from maskbench.contract.resources import require_memory, thread_count

from ..rules import settled

BLOCK_BITS = 14  # 128 KiB, which stays in cache
_SUMS = [sum(bit + 1 for bit in range(6) if subset >> bit & 1) for subset in range(64)]
# By goal: the subsets that reach it. Signed, because Numba turns a mix of signed and unsigned into floats.
REACHING = np.array([sum(1 << s for s in range(64) if _SUMS[s] >= goal) for goal in range(23)], np.uint64).view(
    np.int64
)


@njit(inline="always")
def _one_move_before(targets: int) -> int:
    return (
        (targets >> 1 & 0x5555555555555555 | targets >> 2 & 0x3333333333333333)
        | (targets >> 4 & 0x0F0F0F0F0F0F0F0F | targets >> 8 & 0x00FF00FF00FF00FF)
        | (targets >> 16 & 0x0000FFFF0000FFFF | targets >> 32 & 0x00000000FFFFFFFF)
    )


@njit(inline="always")
def _or_into(target: NDArray[np.int64], source: NDArray[np.int64]) -> None:
    for i in range(len(target)):
        target[i] |= source[i]


@njit("void(int64[:, ::1], int64, int64, int64)", cache=True, nogil=True)
def _solve_block(blocks: NDArray[np.int64], block: int, n: int, goal: int) -> None:
    """Until its turn comes a word gathers the wins found so far; then it holds its lost positions."""
    words = blocks[block]
    for bit in range(n - 6 - BLOCK_BITS):
        if block >> bit & 1:
            goal -= 7 + BLOCK_BITS + bit
        else:
            _or_into(words, blocks[block | 1 << bit])
    for number in range(7, 7 + min(n - 6, BLOCK_BITS)):
        goal -= number
    for used in range(len(words) - 1, -1, -1):
        over, wins = REACHING[min(max(goal, 0), 22)], words[used]
        lost, before = over | ~wins, over
        while lost != before:
            before, lost = lost, over | ~(wins | _one_move_before(lost))
        words[used] = lost
        if used:
            # This word completes the upper half of a run, which is one move on from the lower half.
            half, number = 1, 7
            while not used & half:
                goal, half, number = goal - number, half * 2, number + 1
            goal += number
            for i in range(np.uint64(used), np.uint64(used + half)):
                words[i - np.uint64(half)] |= words[i]


def solve(max_choosable: int, desired_total: int) -> bool:
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    n = max(max_choosable, 6)
    require_memory(1 << (n - 3))
    # A short game starts with the numbers that it lacks already used.
    start = (1 << n) - (1 << max_choosable)
    goal = desired_total + sum(range(max_choosable + 1, n + 1))
    blocks = np.zeros(1 << (n - 6), np.int64).reshape(-1, 1 << min(n - 6, BLOCK_BITS))
    if len(blocks) > 1:
        with ThreadPoolExecutor(thread_count()) as pool:
            for size in range(n - 6 - BLOCK_BITS, 0, -1):
                layer = np.flatnonzero(np.bitwise_count(np.arange(len(blocks))) == size)
                list(pool.map(lambda block: _solve_block(blocks, block, n, goal), layer))
    _solve_block(blocks, 0, n, goal)
    return not int(blocks[0, 0]) >> start & 1
