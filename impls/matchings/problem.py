"""Counting perfect matchings (AtCoder Educational DP Contest, problem O)."""

import random
from collections.abc import Iterable, Iterator
from itertools import permutations, product
from math import factorial

from maskbench.contract import Args, Integer, Judge, ListOf, Parameter, Problem, workloads_from

from .workloads import WORKLOADS, Matrix, random_matrix

_LONGEST = 1000


def reference(matrix: Matrix) -> int:
    """Try every order of the columns, with no masks or recurrence."""
    orders = permutations(range(len(matrix)))
    return sum(all(row[column] for row, column in zip(matrix, order, strict=True)) for order in orders)


def generate(n: int, rng: random.Random) -> Args:
    """Draw a matrix. Some are given one matching, and those that are triangular in its order have no other."""
    ones_in_ten, kind = rng.randint(1, 10), rng.randrange(4)
    matrix = [[int(rng.randrange(10) >= 10 - ones_in_ten) for _ in range(n)] for _ in range(n)]
    if kind > 1:
        columns = rng.sample(range(n), n)
        for row, column in enumerate(columns):
            matrix[row][column] = 1
            for later in columns[row + 1 :] if kind == 3 else ():
                matrix[row][later] = 0
        rng.shuffle(matrix)
    return (matrix,)


def _every_matrix(largest: int) -> Iterator[Args]:
    for n in range(1, largest + 1):
        yield from (([list(row) for row in rows],) for rows in product(product((0, 1), repeat=n), repeat=n))


def _seeded(sizes: Iterable[int], densities: Iterable[float], each: int = 1) -> Iterator[Args]:
    return ((random_matrix(n, density, seed + 1),) for n in sizes for density in densities for seed in range(each))


def _ones(n: int) -> Matrix:
    return [[1] * n for _ in range(n)]


def _dead_end(n: int) -> Matrix:
    """Return a matrix in which no start can be finished, since the last two rows want the same column."""
    return [*_ones(n)[:-2], [1] + [0] * (n - 1), [1] + [0] * (n - 1)]


def edge_cases() -> Iterator[tuple[Args, int]]:
    # The factorials lie on either side of where the count outgrows the modulus, int32, float64 and uint64.
    yield from (((_ones(n),), factorial(n)) for n in (8, 12, 13, 18, 19, 20, 21))
    for n in (8, 16):
        yield ([[0] * n for _ in range(n)],), 0
        yield ([[int(row == column) for column in range(n)] for row in range(n)],), 1
        yield (_dead_end(n),), 0


def edge_name(matrix: Matrix) -> str | None:
    if len(matrix) == 1:
        return "a single row"
    return None if all(map(any, (*matrix, *zip(*matrix, strict=True)))) else "a row or column of zeros"


def as_stdin(matrix: Matrix) -> str:
    return f"{len(matrix)}\n" + "".join(" ".join(map(str, row)) + "\n" for row in matrix)


PROBLEM = Problem(
    title="Perfect matchings",
    statement="In how many ways can each row of a square 0/1 matrix be given a column of its own, where it holds a 1? "
    "That count is the matrix's permanent.",
    parameters=(
        Parameter("matrix", ListOf(ListOf(Integer(0, 1), longest=_LONGEST), _LONGEST, may_be_empty=False, square=True)),
    ),
    answer=Integer(),
    example=(([[0, 1, 1], [1, 0, 1], [1, 1, 1]],), 3),
    reference=reference,
    small_inputs=lambda: [*_every_matrix(2), *_seeded(range(3, 8), (0.3, 0.6, 0.9), 6)],
    edge_cases=edge_cases,
    edge_name=edge_name,
    larger_inputs=lambda: [*_seeded(range(8, 15), (0.3, 0.6, 0.9)), *_seeded((15, 17, 19, 22), (0.6,))],
    generate=generate,
    size_name="n",
    growth="exponential",
    workloads=workloads_from(WORKLOADS),
    story=("backtracking", "row_and_mask", "mask_alone", "cython_dense", "cython_glynn", "cython_blocks"),
    defaults=("cython_blocks",),
    counted_size=10,
    judge=Judge(
        allows=lambda matrix: len(matrix) <= 21,
        inputs=lambda: [*_every_matrix(2), *_seeded(range(3, 9), (0.4, 0.8), 4), *_seeded((9, 10, 11), (0.6,))],
        offers_pypy=True,
        quick_sizes=range(3, 8),
        hardest=lambda: [(_ones(13),), (_dead_end(16),), (random_matrix(17, 0.9),), (_ones(21),)],
        as_stdin=as_stdin,
        modulus=10**9 + 7,
        sound_memo="row_and_mask",
        most_calls=lambda matrix: len(matrix) * 2 ** len(matrix),
    ),
)
