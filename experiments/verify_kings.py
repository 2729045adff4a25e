"""Confirm rows of a kings b-file by a method that shares no code with the kernels.

It sweeps the whole board one cell at a time over explicit masks, with no ranking, mirror or meeting in the middle,
and evaluates sum(count(k) x^k) at random points modulo random 50-bit primes. A wrong row of degree d passes one
point with probability about d / 2^49.

    python experiments/verify_kings.py reports/kings-b-file.txt 27 30
"""

import secrets
import sys
import time
from pathlib import Path

import numpy as np
from numba import njit
from numpy.typing import NDArray

POINTS = 4
Words = NDArray[np.int64]


def random_prime() -> int:
    while True:
        candidate = secrets.randbits(49) | 1 << 49 | 1
        if pow(2, candidate - 1, candidate) == 1 and (candidate % np.arange(3, 2**25 + 1, 2)).all():
            return candidate


@njit
def _moves(masks: Words, column: int, n: int) -> Words:
    """Decide one cell. A mask's bit c says that the next cell to be decided in column c is under attack.

    Bit n says the same of the cell diagonally below the last one decided, whose column is still a row behind.
    """
    here, right, pending = 1 << column, (2 << column) * (column + 1 < n), 1 << n
    moves = np.empty(2 * len(masks), np.int64)  # the new mask, then the old one's index, then whether a king came
    count = 0
    for i, mask in enumerate(masks):
        moves[count] = (mask & ~here & ~pending | (here if mask & pending else 0)) << 26 | i << 1
        count += 1
        if not mask & here:
            moves[count] = (mask & ~pending | here | here >> 1 | right | (pending if right else 0)) << 26 | i << 1 | 1
            count += 1
    return moves[:count]


@njit
def _gather(moves: Words, values: Words, primes: Words, points: Words) -> tuple[Words, Words]:
    masks, sums, last = np.empty(len(moves), np.int64), np.zeros((len(moves), len(primes)), np.int64), -1
    for move in moves:
        if last < 0 or masks[last] != move >> 26:
            last += 1
            masks[last] = move >> 26
        for j, prime in enumerate(primes):
            value = values[move >> 1 & 2**25 - 1, j]
            if move & 1:  # the quotient is right to within one, and the rest wraps round exactly
                value = (value * points[j] - int(value / prime * points[j]) * prime) % prime
            value += sums[last, j]
            sums[last, j] = value - prime if value >= prime else value
    return masks[: last + 1], sums[: last + 1]


def evaluate(n: int, primes: list[int], points: list[int]) -> list[int]:
    masks, values = np.zeros(1, np.int64), np.ones((1, len(primes)), np.int64)
    for cell in range(n * n):
        moves = _moves(masks, cell % n, n)
        moves.sort()
        masks, values = _gather(moves, values, np.array(primes), np.array(points))
    return [sum(values[:, j].tolist()) % prime for j, prime in enumerate(primes)]


def read_row(path: Path, n: int) -> list[int]:
    terms = [int(line.split()[1]) for line in path.read_text().splitlines()]
    lengths = [((side + 1) // 2) ** 2 + 1 for side in range(n + 1)]
    return terms[sum(lengths[:-1]) : sum(lengths)]


def main(path: Path, first: int, last: int) -> bool:
    agreed = True
    for n in range(first, last + 1):
        start, primes = time.monotonic(), [random_prime() for _ in range(POINTS)]
        points, row = [secrets.randbelow(prime) for prime in primes], read_row(path, n)
        for prime, x, value in zip(primes, points, evaluate(n, primes, points), strict=True):
            same = value == sum(count * pow(x, k, prime) for k, count in enumerate(row)) % prime
            print(f"n={n} prime={prime} x={x} value={value} {'agrees' if same else 'DIFFERS'}", flush=True)
            agreed &= same
        print(f"n={n} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return agreed


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])))
