"""Fixed, endless lists of recipes: one for each stretch of sizes, and some that aim at the numbers in the code."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from maskbench.checking.cases.generated import is_small, sizes_to_check
from maskbench.drawing.recipes import ALL_STYLES, STYLES, Recipe
from maskbench.effort import Sampling
from maskbench.problems.loaded import LoadedProblem

_ONE_STYLED_IN = 4  # the rest are just what a plain loop over the generator would draw
_OFFSETS = (0, 0, 1, -1)  # from a number in the code
_STEPS_UP = (0, 2, 5)  # from the least size; one item meets a bound on a sum, and several give other branches a turn
_ROUNDS = len(_OFFSETS) * len(_STEPS_UP)
# A generator may draw cents and divide, or draw a fraction and multiply. These rounds aim at what it would then draw.
_SCALED_ROUNDS, _POWERS_OF_TEN = 6, (1, 2, 3, *range(-9, 0))


class Stream(NamedTuple):
    recipe_at: Callable[[int], Recipe]
    length: int  # that is taken if time allows, and more only with a budget
    largest_size: int
    weight: float = 1  # for its share of the time


def streams_by_size(problem: LoadedProblem, sampling: Sampling) -> list[Stream]:
    """Return a stream for each size that was asked for, and each stretch between. The last gets most of the time."""
    sizes, asked = sizes_to_check(problem), problem.first_workload.sizes
    ends = sorted({size for size in sizes if not is_small(problem, size + 1)} | {*sizes[-2:]})
    stretches: list[range] = []
    for end in ends:
        start = stretches[-1].stop if stretches else problem.least_size
        stretches += filter(None, (range(start, end), range(end, end + 1)) if end in asked else [range(start, end + 1)])
    *below, last = stretches
    return [
        *(Stream(partial(_among, problem, each), sampling.most_at_a_size, each[-1]) for each in below),
        Stream(partial(_among, problem, last), sampling.most_at_the_last, last[-1], max(1, 3 * len(below))),
    ]


def _among(problem: LoadedProblem, sizes: range, index: int) -> Recipe:
    styles = (ALL_STYLES if problem.has_types else STYLES)[1:]
    number, place = divmod(index + 1, _ONE_STYLED_IN)
    size = sizes[0] if len(sizes) == 1 else random.Random(index).choice(sizes)
    return Recipe(size, index, "uniform" if place else styles[number % len(styles)])


def streams_toward(problem: LoadedProblem, numbers: list[float], rounds: int) -> Iterator[Stream]:
    """Yield a stream whose values land on these numbers, and one for each that could be a size."""
    least, ranked = problem.least_size, problem.first_workload.ranked_size
    if numbers:
        recipe_at = partial(_toward, least, ranked, numbers)
        yield Stream(
            recipe_at, rounds * (_ROUNDS + _SCALED_ROUNDS) * len(numbers), min(ranked, least + _STEPS_UP[-1]), rounds
        )
    for size in (round(number) for number in numbers if number == round(number)):
        if not is_small(problem, size) and size <= ranked:
            yield Stream(partial(_of_about_the_size, size, ranked), len(_OFFSETS), size, weight=0.25)


def _toward(least: int, ranked: int, numbers: list[float], index: int) -> Recipe:
    """Return a recipe that aims at one number. After the first rounds it aims at two more, for a test of several."""
    turn, place = divmod(index, len(numbers))
    rng, number = random.Random(index), numbers[place]
    near = number + _OFFSETS[turn % len(_OFFSETS)] * (1 if number == round(number) else number / 1000)
    others = rng.choices(numbers, k=2) if turn >= len(_OFFSETS) and turn % 2 else []
    if turn % (_ROUNDS + _SCALED_ROUNDS) >= _ROUNDS:
        scaled = tuple(number * 10**power if power > 0 else number / 10**-power for power in _POWERS_OF_TEN)
        return Recipe(min(ranked, least + _STEPS_UP[-1]), index, toward=scaled)
    return Recipe(min(ranked, least + _STEPS_UP[turn % len(_STEPS_UP)]), index, toward=(near, *others))


def _of_about_the_size(size: int, ranked: int, index: int) -> Recipe:
    return Recipe(min(ranked, size + _OFFSETS[index % len(_OFFSETS)]), index)
