"""The travelling salesman (Luogu P1171)."""

import random
from collections.abc import Iterable, Iterator

from maskbench.contract import Args, Integer, Judge, ListOf, Parameter, Problem, workloads_from

from .tsplib import MOST_CITIES, read_tsplib
from .workloads import WORKLOADS, Costs, plane, random_costs


def reference(costs: Costs) -> int:
    """Build every cycle by inserting each city at every place, with no masks or recurrence."""
    tours = [[0]]
    for city in range(1, len(costs)):
        tours = [[*tour[:place], city, *tour[place:]] for tour in tours for place in range(len(tour))]
    return min(sum(costs[tour[i - 1]][city] for i, city in enumerate(tour) if len(tour) > 1) for tour in tours)


def allows(costs: Costs) -> bool:
    cells = ((a == b, cost) for a, row in enumerate(costs) for b, cost in enumerate(row))
    return 2 <= len(costs) <= 20 and all(is_diagonal or 1 <= cost <= 999 for is_diagonal, cost in cells)


def generate(cities: int, rng: random.Random) -> Args:
    """Draw the costs. Some are symmetric, and some have one tour that is far cheaper than the rest."""
    largest, kind = rng.choice((9, 999)), rng.randrange(4)
    least = largest * 9 // 10 if cities > 7 and rng.randrange(4) == 0 else 1  # a long tour passes a small "infinity"
    costs = [[0 if a == b else rng.randint(least, largest) for b in range(cities)] for a in range(cities)]
    if kind == 2:
        costs = [[costs[min(a, b)][max(a, b)] for b in range(cities)] for a in range(cities)]
    if kind == 3 and cities > 1:
        tour = rng.sample(range(cities), cities)
        for place, city in enumerate(tour):
            costs[tour[place - 1]][city] = rng.randint(1, 2)
    return (costs,)


def _seeded(sizes: Iterable[int], each: int) -> Iterator[Args]:
    return ((make(cities, seed),) for cities in sizes for seed in range(1, each + 1) for make in (random_costs, plane))


def _unusual(sizes: Iterable[int]) -> Iterator[Args]:
    """Ties, zeros, negative costs, a diagonal that must be ignored, and lengths round 2^15, 2^16 and 2^31."""
    rng = random.Random(1171)
    for cities in sizes:
        for low, high in ((0, 1), (-50, 50), (0, 2**15), (0, 2**17), (2**27, 2**31), (-(2**50), 2**50)):
            yield ([[rng.randint(low, high) for _ in range(cities)] for _ in range(cities)],)


def _ring(cities: int, step: int, other: int, diagonal: int = 0) -> Costs:
    """Going on to the next city costs `step`."""
    return [
        [step if b == (a + 1) % cities else diagonal if a == b else other for b in range(cities)] for a in range(cities)
    ]


def edge_cases() -> Iterator[tuple[Args, int]]:
    yield from ((([[0]],), 0), (([[9999]],), 0), (([[5, 3], [4, 5]],), 7))
    for step, other in ((0, 7), (999, 999), (-3, 0), (2**53 + 1, 2**54), (2**70, 2**71)):
        yield (_ring(7, step, other),), 7 * step
    yield from (((_ring(7, 1, 9, diagonal),), 7) for diagonal in (-(2**63), 2**63 - 1))


def as_stdin(costs: Costs) -> str:
    return f"{len(costs)}\n" + "".join(" ".join(map(str, row)) + "\n" for row in costs)


PROBLEM = Problem(
    title="Travelling salesman",
    statement="How short can a closed tour of all the cities be, if going from city a to city b costs costs[a][b]?",
    parameters=(
        Parameter(
            "costs",
            ListOf(ListOf(Integer(), longest=MOST_CITIES), longest=MOST_CITIES, may_be_empty=False, square=True),
            aliases=("cost", "dist", "matrix"),
        ),
    ),
    answer=Integer(),
    example=(([[0, 2, 1], [1, 0, 2], [2, 1, 0]],), 3),
    other_format=read_tsplib,
    reference=reference,
    small_inputs=lambda: [*_seeded(range(2, 8), 4), *_unusual(range(1, 8))],
    edge_cases=edge_cases,
    edge_name=lambda costs: "only two cities" if len(costs) == 2 else None,
    larger_inputs=lambda: [*_seeded((8, 9, 10, 11, 12, 13, 16, 17, 18), 1), *_unusual((9, 12))],
    generate=generate,
    size_name="cities",
    growth="exponential",
    workloads=workloads_from(WORKLOADS),
    story=("permutations", "dict_memo", "dense_array", "cython_dense", "cython_layers", "cython_missing_roads"),
    defaults=("cython_missing_roads", "dict_memo", "cp_sat", "cython_cuts"),
    counted_size=8,
    judge=Judge(
        allows=allows,
        inputs=lambda: [*_seeded(range(2, 9), 4), *_seeded((9, 10), 1), *((_ring(n, 999, 999),) for n in (2, 9))],
        offers_pypy=True,
        quick_sizes=range(2, 8),
        hardest=lambda: [(_ring(12, 999, 999),), (plane(16),), (random_costs(20),)],
        as_stdin=as_stdin,
        sound_memo="dict_memo",
        most_calls=lambda costs: len(costs) ** 2 * 2 ** len(costs),
    ),
)
