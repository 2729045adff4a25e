"""Backward induction on 256 positions at once, one bit each, in vector registers and on every core.

It keeps only two layers of positions, and leaves out those where one move ends the game.

Technique: bitsliced vectors
Backend: cython
Time: O(n 2^n / 256)
Memory: O(2^n / sqrt(n))
Comfortable size: 32
Threads: many
"""

from .._kernel import first_player_wins
from ..rules import settled


def solve(max_choosable, desired_total):
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    return first_player_wins(range(1, max_choosable + 1), [desired_total])[0]
