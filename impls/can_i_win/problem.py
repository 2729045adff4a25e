"""Can I Win (LeetCode 464)."""

import random
from collections.abc import Iterable, Iterator

from maskbench.contract import Args, Boolean, Integer, Judge, Parameter, Problem, workloads_from

from .workloads import WORKLOADS


def reference(max_choosable: int, desired_total: int) -> bool:
    """Play out every game, with no masks, memo or shortcut."""

    def winner(numbers: list[int], total: int, player: int) -> int | None:
        outcomes = [
            player if total + x >= desired_total else winner([y for y in numbers if y != x], total + x, 1 - player)
            for x in numbers
        ]
        return player if player in outcomes else 1 - player if 1 - player in outcomes else None

    return winner(list(range(1, max_choosable + 1)), 0, 0) == 0


def _sum_to(n: int) -> int:
    return n * (n + 1) // 2


def _every_total(sizes: Iterable[int]) -> Iterator[Args]:
    return ((n, total) for n in sizes for total in range(_sum_to(n) + 3))


def generate(n: int, rng: random.Random) -> Args:
    """Draw a game. The larger ones also try totals past the sum of all the numbers, which nobody wins."""
    is_any_total = n > 12 and rng.randrange(8) == 0
    return n, rng.randint(0, max(300 * is_any_total, _sum_to(n) + 1))


def _seeded(sizes: Iterable[int], each: int) -> Iterator[Args]:
    rng = random.Random(464)
    return ((n, total) for n in sizes for total in rng.sample(range(n + 1, _sum_to(n) + 1), each))


def _short_games(sizes: Iterable[int]) -> Iterator[Args]:
    return ((n, total) for n in sizes for total in (0, n, n + 1, n + 2, 2 * n, 2 * n + 2))


def edge_cases() -> Iterator[tuple[Args, bool]]:
    for n in (1, 5, 8, 12, 20):
        yield from (((n, 0), True), ((n, n), True), ((n, _sum_to(n) + 1), False), ((n, 300), False))
        yield (n, n + 1), False  # whatever the first player takes, the second finishes
    for n in (8, 9, 12, 13):
        yield (n, _sum_to(n)), n % 2 == 1  # every number is drawn


def edge_name(max_choosable: int, desired_total: int) -> str | None:
    if desired_total == 0:
        return "a total of 0, which is a win"
    if desired_total > _sum_to(max_choosable):
        return "an unreachable total, which is a loss"
    if desired_total == _sum_to(max_choosable):
        return "a total that takes every number"
    return "a total that one move reaches" if desired_total <= max_choosable else None


PROBLEM = Problem(
    title="Can I Win",
    statement="Two players take turns drawing from 1..max_choosable without reuse, adding to a running total. "
    "Whoever reaches desired_total wins. Can the first player force a win?",
    parameters=(
        Parameter("max_choosable", Integer(low=0), aliases=("maxChoosableInteger",)),
        Parameter("desired_total", Integer(low=0), aliases=("total",)),
    ),
    answer=Boolean(),
    example=((10, 11), False),
    reference=reference,
    small_inputs=lambda: _every_total(range(1, 8)),
    edge_cases=edge_cases,
    edge_name=edge_name,
    larger_inputs=lambda: [*_seeded(range(8, 13), 5), *_seeded(range(13, 25), 2)],
    generate=generate,
    size_name="max_choosable",
    growth="exponential",
    workloads=workloads_from(WORKLOADS),
    story=("alpha_beta_set_copy", "dict_memo", "dense_array", "cython_dense", "cython_bitsliced"),
    defaults=("cython_bitsliced",),
    counted_size=10,
    judge=Judge(
        method="canIWin",
        allows=lambda n, total: 1 <= n <= 20 and total <= 300,
        inputs=lambda: [*_every_total(range(1, 11)), *_seeded(range(11, 15), 4), *_short_games(range(15, 21))],
        quick_sizes=range(11, 13),
        hardest=lambda: [(16, 102), (18, 79), (18, 171), (19, 137), (20, 152), (20, 210), (20, 211), (20, 300)],
        every_input=lambda: ((n, total) for n in range(1, 21) for total in range(301)),
        as_stdin=lambda n, total: f"{n} {total}\n",
        sound_memo="dict_memo",
        most_calls=lambda n, total: n * 2**n,
    ),
)
