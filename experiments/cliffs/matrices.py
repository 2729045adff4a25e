"""Families of 0/1 matrices. Each function takes a number of rows and a random generator."""

import math
from collections.abc import Callable
from random import Random

Matrix = list[list[int]]
SIZES = (12, 19, 22, 26, 30, 60, 200)


def _square(n: int, is_one: Callable[[int, int], object]) -> Matrix:
    return [[int(bool(is_one(row, column))) for column in range(n)] for row in range(n)]


def dense(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: rng.random() < 0.6)


def three_in_a_row(n: int, rng: Random) -> Matrix:
    orders = [rng.sample(range(n), n) for _ in range(3)]
    return _square(n, lambda r, c: any(order[r] == c for order in orders))


def few_zeros(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: rng.random() > 1.5 / n)


def round_table(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: (c - r) % n > 1)


def outside_a_band(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: abs(r - c) > 2)


def outside_families(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: r // 4 != c // 4)


def few_kinds(n: int, rng: Random) -> Matrix:
    allowed = _square(4, lambda r, c: r == c or rng.random() < 0.6)
    return _square(n, lambda r, c: allowed[r % 4][c % 4])


def three_kinds_of_row(n: int, rng: Random) -> Matrix:
    kinds = dense(n, rng)[:3]
    return _square(n, lambda r, c: kinds[r % 3][c])


def staircase(n: int, rng: Random) -> Matrix:
    ends = sorted(row + rng.randint(1, 5) for row in range(n))
    return _square(n, lambda r, c: c <= ends[r])


def staircase_with_holes(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: c <= r + 2 and c != r - 1)


def nearly_triangular(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: c in (r, r + 1) or (c < r and rng.random() < 0.9))


def intervals(n: int, rng: Random) -> Matrix:
    spans = [range(row - rng.randrange(6), row + rng.randint(1, 6)) for row in range(n)]
    return _square(n, lambda r, c: c in spans[r])


def circulant(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: (c - r) % n in (0, 1, 3, 4))


def arrow(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: abs(r - c) <= 1 or min(r, c) < 2)


def dominoes(n: int, rng: Random) -> Matrix:
    cells = [divmod(cell, 2 * math.isqrt(n // 2)) for cell in range(2 * n)]
    black, white = ([cell for cell in cells if sum(cell) % 2 == colour] for colour in (0, 1))
    return _square(n, lambda r, c: math.dist(black[r], white[c]) == 1)


def chain_of_blocks(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: r // 8 == c // 8 or abs(r - c) == 1)


def divisors(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: (r + 1) % (c + 1) == 0 or (c + 1) % (r + 1) == 0)


def coprime(n: int, rng: Random) -> Matrix:
    return _square(n, lambda r, c: math.gcd(r + 1, c + 1) == 1)


def shuffled(matrix: Matrix, rng: Random) -> tuple[Matrix]:
    """Half of them keep their order, which suits the plain variants."""
    columns = rng.sample(range(len(matrix)), len(matrix))
    return (rng.choice([matrix, [[row[column] for column in columns] for row in rng.sample(matrix, len(matrix))]]),)


FAMILIES = (
    *(dense, three_in_a_row, few_zeros, round_table, outside_a_band, outside_families, few_kinds, three_kinds_of_row),
    *(staircase, staircase_with_holes, nearly_triangular, intervals, circulant, arrow, dominoes, chain_of_blocks),
    *(divisors, coprime),
)
