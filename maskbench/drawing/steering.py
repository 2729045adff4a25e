"""A random generator whose choices land on given numbers, wherever chance could have landed there too."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from maskbench.drawing.choices import FLOAT_STEPS, RecordingRandom
from maskbench.drawing.recipes import Recipe

_SHARES = (0.8, 0.5, 0.25)  # of the choices that could be steered; never all, so that a generator which retries ends


class SteeredRandom(RecordingRandom):
    """A choice is only an index, so each method first notes which values its choices stand for."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self._share = self.source.choice(_SHARES)
        self._values: range | tuple[float, float] | None = None  # whole numbers, or the two ends of a float
        self._has_steered_a_float = False  # two equal floats would be a tie that chance never gives

    @contextmanager
    def _choosing_among(self, values: Any) -> Iterator[None]:
        self._values = values
        try:
            yield
        finally:
            self._values = None

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        with self._choosing_among(range(start) if stop is None else range(start, stop, step)):
            return super().randrange(start, stop, step)

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def uniform(self, a: float, b: float) -> float:
        with self._choosing_among((a, b)):
            return super().uniform(a, b)

    def choice(self, seq: Any) -> Any:
        with self._choosing_among(_if_a_range(seq)):
            return super().choice(seq)

    def choices(self, population: Any, *rest: Any, **options: Any) -> list[Any]:
        with self._choosing_among(_if_a_range(population)):
            return super().choices(population, *rest, **options)

    def sample(self, population: Any, k: int, **options: Any) -> list[Any]:
        with self._choosing_among(_if_a_range(population)):
            return super().sample(population, k, **options)

    def _choose(self, bound: int, make_choice: Callable[[int], int]) -> int:
        if (wanted := list(self._choices_for_the_numbers(bound))) and self.source.random() < self._share:
            self._has_steered_a_float |= bound == FLOAT_STEPS and not isinstance(self._values, range)
            return super()._choose(bound, lambda bound: self.source.choice(wanted))
        return super()._choose(bound, make_choice)

    def _choices_for_the_numbers(self, bound: int) -> Iterator[int]:
        values = self._values or ((0.0, 1.0) if bound == FLOAT_STEPS else range(bound))
        for number in self.recipe.toward:
            if isinstance(values, range):
                if (whole := round(number)) in values and math.isclose(whole, number):
                    index = values.index(whole)  # `choices` finds its index from a float
                    yield int((index + 0.5) / len(values) * bound) if bound == FLOAT_STEPS else min(index, bound - 1)
            elif min(values) < number < max(values) and number != 0 and not self._has_steered_a_float:
                yield round((number - values[0]) / (values[1] - values[0]) * bound)


def _if_a_range(values: Any) -> range | None:
    return values if isinstance(values, range) else None
