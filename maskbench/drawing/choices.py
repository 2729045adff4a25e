"""A random generator whose choices are recorded, and lean toward the values that faults hide behind."""

import random
import sys
from collections.abc import Callable

from maskbench.drawing.recipes import ALL_STYLES, STYLES, Recipe, Style

FLOAT_STEPS = 2**53
# Some choices are left uniform, so that a generator that retries until its values differ comes to an end.
_UNIFORM_SHARE, _UNIFORM_SHARES = 0.15, (0.03, 0.03, 0.1, 0.3)


class RecordingRandom(random.Random):
    """Every method of Random rests on the three below. In the uniform style, they give just what `source` would."""

    def __init__(self, recipe: Recipe) -> None:
        self.gauss_next = None  # as Random's own start does, which also seeds a generator that is not used here
        self.recipe, self.source = recipe, random.Random(f"{recipe.size} {recipe.seed}")
        self.centre, self.width = self.source.random(), 2.0 ** -self.source.randint(2, 8)
        self._below: Callable[[int], int] = self.source._randbelow  # type: ignore[attr-defined]
        self.made: list[int] = []
        self.bounds: list[int] = []
        self._uniform_share, self._styled = _UNIFORM_SHARE, range(sys.maxsize)
        if recipe.style not in STYLES:
            # The first few often decide the input's shape. Past the last, the generator is taken to be retrying.
            self._styled = range(self._below(4), 1000 + 20 * recipe.size**2)
            self._uniform_share = 0 if recipe.style in ("rising", "falling") else self.source.choice(_UNIFORM_SHARES)
            self._period = self.source.choice((2, 3, 4, recipe.size, recipe.size + 1))
        # Choices with one bound mostly play one part in the input.
        self._by_bound: dict[int, list[int]] = {}
        self._styles: dict[int, Style] = {}

    def _randbelow(self, bound: int) -> int:
        return self._choose(bound, self._new_choice)

    def _choose(self, bound: int, make_choice: Callable[[int], int]) -> int:
        index, given = len(self.made), self.recipe.choices
        choice = min(given[index], bound - 1) if index < len(given) else make_choice(bound)
        self.made.append(choice)
        self.bounds.append(bound)
        return choice

    def random(self) -> float:
        is_uniform = self.recipe.style in STYLES
        return self._choose(FLOAT_STEPS, self._uniform_step if is_uniform else self._new_choice) / FLOAT_STEPS

    def _uniform_step(self, steps: int) -> int:
        return int(self.source.random() * steps)

    def getrandbits(self, count: int) -> int:
        is_uniform = self.recipe.style == "uniform"
        return self._choose(1 << count, (lambda _: self.source.getrandbits(count)) if is_uniform else self._new_choice)

    def _new_choice(self, bound: int) -> int:
        """Return a choice in this style.

        Uniform ones seldom give the zeros, ties and near ties that faults hide behind.
        """
        style, source = self.recipe.style, self.source
        if style == "mixed":  # swarm testing: Groce and others, 2012
            styles = ALL_STYLES[len(STYLES) : -1] if bound == FLOAT_STEPS else ALL_STYLES[:-1]
            style = self._styles.get(bound) or self._styles.setdefault(bound, source.choice(styles))
        if style == "uniform" or len(self.made) not in self._styled or source.random() < self._uniform_share:
            return self._below(bound)
        if style == "small":
            return self._below(min(bound, 4 + self.recipe.seed % 13))
        if style == "extreme":
            return source.choice((0, bound - 1, bound - 1, *self.made[-2:])) % bound
        if style == "narrow":
            share = self.centre + self.width * source.random()
            return min(bound - 1, bound * int(share * FLOAT_STEPS) // FLOAT_STEPS)
        if style in ("sparse", "dense"):
            low = self._below(bound // 50) if bound == FLOAT_STEPS else 0
            return low if style == "sparse" else bound - 1 - low
        earlier = self._by_bound.setdefault(bound, [])
        earlier.append(self._following(earlier, style, bound))
        return earlier[-1]

    def _following(self, earlier: list[int], style: Style, bound: int) -> int:
        """Return a choice that depends on the earlier ones with its bound."""
        if style in ("rising", "falling"):
            step = self._below(1 + max(1, 2 * bound // self.recipe.size))
            last = earlier[-1] if earlier else 0 if style == "rising" else bound - 1
            return (last + (step if style == "rising" else -step)) % bound
        if style == "few" and len(earlier) >= (distinct := min(self._period, 4)):
            return earlier[self._below(distinct)]
        if style == "repeating" and len(earlier) >= self._period:
            return earlier[-self._period]
        return self._below(bound)
