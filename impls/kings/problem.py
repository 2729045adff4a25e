"""Non-attacking kings (Luogu P1896)."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import cache

from maskbench.contract import Args, Integer, Judge, Parameter, Problem, workloads_from

from .rules import most_kings
from .workloads import WORKLOADS


@cache
def _placements_by_size(n: int) -> Counter[int]:
    """List every placement as coordinates, with no masks or recurrence."""
    placements: list[list[tuple[int, int]]] = [[]]
    for row in range(n):
        for column in range(n):
            placements += [
                [*kings, (row, column)]
                for kings in placements
                if all(max(abs(row - r), abs(column - c)) > 1 for r, c in kings)
            ]
    return Counter(map(len, placements))


def edge_cases() -> Iterator[tuple[Args, int]]:
    for n in (6, 7, 8, 9, 14):
        yield from (((n, 0), 1), ((n, 1), n * n), ((n, most_kings(n) + 1), 0), ((n, n * n), 0))
    for n in (7, 9, 11, 13):
        yield (n, most_kings(n)), 1  # every other cell of every other row
    # The first counts past int32, float64, int64, uint64 and uint128: OEIS A193580 (Andrew Woods).
    yield (9, 9), 6655170642
    yield (11, 18), 10198065376895886
    yield (12, 21), 10331383199107554068
    yield (13, 16), 24168333119862524502
    yield (18, 33), 640079597256346391943060611936404224920


def edge_name(n: int, k: int) -> str | None:
    if k == 0:
        return "k = 0, which has one placement"
    return "more kings than fit, which has no placement" if k > most_kings(n) else None


def larger_inputs() -> list[Args]:
    rng = random.Random(1896)
    return [(n, k) for n in range(6, 19) for k in rng.sample(range(2, most_kings(n) + 1), 3 if n < 10 else 1)]


def _every_k(largest: int) -> list[Args]:
    return [(n, k) for n in range(1, largest + 1) for k in range(n * n + 1)]


PROBLEM = Problem(
    title="Non-attacking kings",
    statement="In how many ways can k kings stand on an n x n board with no two adjacent, diagonals included?",
    parameters=(Parameter("n", Integer(low=0)), Parameter("k", Integer(low=0))),
    answer=Integer(),
    example=((3, 2), 16),
    reference=lambda n, k: _placements_by_size(n)[k],
    small_inputs=lambda: _every_k(5),
    edge_cases=edge_cases,
    edge_name=edge_name,
    larger_inputs=larger_inputs,
    generate=lambda n, rng: (n, rng.randint(0, n * n)),
    size_name="n",
    growth="exponential",
    workloads=workloads_from(WORKLOADS),
    story=("backtracking", "row_pairs", "transition_graph", "cython_graph", "cython_blocks"),
    defaults=("cython_blocks",),
    counted_size=5,
    judge=Judge(
        allows=lambda n, k: 1 <= n <= 9 and k <= n * n,
        inputs=lambda: [(n, k) for n, k in _every_k(9) if n < 7 or k <= most_kings(n) + 1],
        offers_pypy=True,
        quick_sizes=range(1, 7),
        hardest=lambda: [(8, 64), (9, 13), (9, 25), (9, 81)],
        every_input=lambda: _every_k(9),
        as_stdin=lambda n, k: f"{n} {k}\n",
        sound_memo="dict_memo",
    ),
)
