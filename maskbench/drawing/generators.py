"""Run a problem's generator by a recipe."""

import random
import sys
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from time import thread_time
from typing import Any

from maskbench.drawing.choices import RecordingRandom
from maskbench.drawing.recipes import STYLES, Batch, Drawn, Recipe
from maskbench.drawing.steering import SteeredRandom
from maskbench.text.errors import ProblemError

_TRIES_OF_A_SIZE = 20


def draw(generate: Callable[[int, random.Random], Any], recipe: Recipe) -> Drawn:
    # A generator that uses the global generators still repeats, though its inputs cannot be shrunk.
    random.seed(seed := random.Random(f"{recipe.size} {recipe.seed}").getrandbits(32))
    if global_numpy := sys.modules.get("numpy.random"):
        global_numpy.seed(seed)
    rng = SteeredRandom(recipe) if recipe.toward else RecordingRandom(recipe)
    if recipe.is_recorded:
        return Drawn(generate(recipe.size, rng), tuple(rng.made), tuple(rng.bounds))
    is_plain = recipe.style == "uniform" and not (recipe.choices or recipe.toward)
    return Drawn(generate(recipe.size, rng.source if is_plain else rng), (), ())


def draw_allowed(draw_by: Callable[[Recipe], Drawn], allows: Callable[..., bool], recipes: list[Recipe]) -> Batch:
    """Draw an input for each recipe, or None where the judge forbids it.

    A generator may fail on choices that chance would never make, such as a float of exactly 0.
    """

    def if_allowed(recipe: Recipe) -> Drawn | None:
        with suppress(ProblemError):
            drawn = draw_by(recipe)
            return drawn if allows(*drawn.args) else None
        return None

    start = thread_time()
    return Batch([if_allowed(recipe) for recipe in recipes], thread_time() - start)


def changed_a_little(parent: Drawn, rng: random.Random) -> tuple[int, ...]:
    """Return the parent's choices with one or two of them changed, and now and then a good part."""
    choices = list(parent.choices)
    for _ in range(rng.choice((1, 1, 2, 3, 1 + rng.randrange(len(choices)) // 4)) if choices else 0):
        index, other = rng.randrange(len(choices)), rng.randrange(len(choices))
        if rng.random() < 0.15:
            choices[index], choices[other] = choices[other], choices[index]
            continue
        bound = parent.bounds[index]
        step = rng.choice((-1, 1)) * (1 + rng.randrange(bound) // 16)
        nearby = choices[index] + rng.choice((-1, 1, step))
        choices[index] = max(0, rng.choice((nearby, nearby, rng.randrange(bound), choices[other], 0, bound - 1)))
    return tuple(choices)


def least_size(draw_by: Callable[[Recipe], Drawn], listed: int) -> int:
    """Return the least size that the generator can make.

    One that samples two distinct items cannot make size 1. It must make the sizes that are listed.
    """

    def can_make(size: int) -> bool:
        try:
            return all(draw_by(Recipe(size, seed, STYLES[seed % len(STYLES)])) for seed in range(_TRIES_OF_A_SIZE))
        except ProblemError:
            return False

    enough = 1  # doubled, since a large size is slow to make and a size too small may hang
    while enough < listed and not can_make(enough):
        enough *= 2
    return bisect_left(range(listed), True, min(listed, enough // 2 + 1), min(listed, enough), key=can_make)
