"""The count for every k. A piece is the polynomial sum(count(k) x^k) at eight points, modulo one prime."""

from collections.abc import Mapping
from itertools import pairwise
from math import isqrt, prod

from maskbench.contract import Piece, Table, WrongPiece

from ._kernel import count_bits, counts, evaluate_at, evaluation_bytes
from .rules import LARGEST_SIDE, most_kings

POINTS_PER_PIECE = 8


def primes(n: int) -> list[int]:
    """Return the largest primes below 2^31: enough to tell all possible counts apart, and then a spare."""
    found: list[int] = []
    bound, candidate = 1 << count_bits(n), 2**31 - 1
    while prod(found[:-1]) < bound:
        if all(candidate % divisor for divisor in range(3, isqrt(candidate) + 1, 2)):
            found.append(candidate)
        candidate -= 2
    return found


def _first_points(n: int) -> range:
    return range(0, most_kings(n) + 1, POINTS_PER_PIECE)


def pieces(n: int) -> list[Piece]:
    return [(prime, first) for prime in primes(n) for first in _first_points(n)] if n else []


def interpolate(values: list[int], prime: int) -> list[int]:
    """Return the coefficients of the polynomial with these values at 0, 1, 2, ..., by Newton's divided differences."""
    newton = []
    for order in range(1, len(values) + 1):
        newton.append(values[0])
        inverse = pow(order, -1, prime)
        values = [(b - a) * inverse % prime for a, b in pairwise(values)]
    coefficients: list[int] = []
    for point in reversed(range(len(newton))):
        shifted = zip([newton[point], *coefficients], [*coefficients, 0], strict=True)
        coefficients = [(lower - point * same) % prime for lower, same in shifted]
    return coefficients


def combine(n: int, done: Mapping[Piece, list[int]]) -> list[int]:
    if n == 0:
        return [1]
    *main, spare = primes(n)
    residues = {
        prime: interpolate([value for first in _first_points(n) for value in done[prime, first]], prime)
        for prime in (*main, spare)
    }
    modulus = prod(main)
    weights = {prime: modulus // prime * pow(modulus // prime, -1, prime) for prime in main}
    found = [sum(weights[p] * residues[p][k] for p in main) % modulus for k in range(len(residues[spare]))]
    if [count % spare for count in found] != residues[spare] or any(found[most_kings(n) + 1 :]):
        raise WrongPiece("the spare prime disagrees with the others, so at least one piece is wrong")
    return found[: most_kings(n) + 1]


TABLE = Table(
    columns=("k", "count"),
    largest=LARGEST_SIDE,
    direct=lambda n: counts(n, 0, most_kings(n)) if n else [1],
    pieces=pieces,
    piece_bytes=evaluation_bytes,
    compute=lambda n, piece: evaluate_at(n, *piece),
    combine=combine,
    pieces_name="modular pieces",
    has_bfile=True,
)
