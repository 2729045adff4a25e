"""Shrink a failing input by simplifying the generator's random choices, so that it stays one the generator can make."""

import time
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from maskbench.checking.cases.case import Case
from maskbench.drawing.recipes import STYLES, Recipe
from maskbench.problems.loaded import LoadedProblem
from maskbench.text.errors import ProblemError
from maskbench.transport.pickling import dumps
from maskbench.transport.sealed import bytes_in

# The count ends it first wherever calls are quick, so that a run can be repeated.
_MOST_TRIES = 2400
_MOST_SECONDS = 8
_MOST_CHOICES_TAKEN_SINGLY = 300  # at several tries each, these already use up the tries above
_SIZES_TRIED_AFRESH, _NEW_SEEDS = 8, range(100, 140)

Failure = TypeVar("Failure")
Choices = tuple[int, ...]


class _Shrinker(Generic[Failure]):
    def __init__(self, problem: LoadedProblem, fails: Callable[[Case], Failure | None]) -> None:
        self.problem, self.fails = problem, fails
        self.size = 0
        self.length = 0  # of the input, in bytes; a lower choice can make a longer one, as when it adds an edge
        self.choices: Choices = ()
        self.bounds: Choices = ()
        self.best: Failure | None = None
        self.seen: set[tuple[int, int]] = set()
        self.start, self.longest_try = time.monotonic(), 0.0

    @property
    def is_spent(self) -> bool:
        # One try may wait for the reference while that runs out its limit for another entrant, so it is not counted.
        return len(self.seen) >= _MOST_TRIES or time.monotonic() - self.start - self.longest_try > _MOST_SECONDS

    def improves(self, recipe: Recipe) -> bool:
        """Keep this recipe if it is simpler and still fails."""
        assert self.problem.draw
        if self.is_spent or recipe.size < self.problem.least_size or (key := (recipe.size, hash(recipe))) in self.seen:
            return False
        self.seen.add(key)
        start = time.monotonic()
        try:
            args, choices, bounds = self.problem.draw(recipe._replace(is_recorded=True))
            length = bytes_in(args) or len(dumps(args))
            so_far = (self.size, self.length, len(self.choices), self.choices)
            is_simpler = (recipe.size, length, len(choices), choices) < so_far
            case = Case(args, fresh=True, recipe=recipe._replace(choices=choices))
            failure = (
                self.fails(case) if (is_simpler or self.best is None) and self.problem.judge.allows(*args) else None
            )
        except ProblemError:
            return False  # choices that chance would never make, such as a float of exactly 0
        finally:
            self.longest_try = max(self.longest_try, time.monotonic() - start)
        if failure is not None:
            self.size, self.length, self.choices, self.bounds, self.best = recipe.size, length, choices, bounds, failure
        return failure is not None

    def try_choices(self, choices: Choices) -> bool:
        return self.improves(Recipe(self.size, choices=choices))

    def lower_the_size(self) -> None:
        while any(self.improves(recipe) for recipe in self._smaller_recipes()):
            pass

    def try_smaller_sizes_afresh(self) -> None:
        """Draw new inputs at smaller sizes, the least first, since dropping choices can scramble an input's shape."""
        least = self.problem.least_size
        sizes = sorted({*range(least, self.size)[:_SIZES_TRIED_AFRESH], *range(least, self.size)[-2:]})
        recipes = (
            Recipe(size, seed, STYLES[seed % len(STYLES)] if seed % 3 == 0 else "uniform")
            for size in sizes
            for seed in _NEW_SEEDS
        )
        any(map(self.improves, recipes))

    def raise_each_choice(self) -> None:
        """Try each choice at its highest, which leaves out an item that is there when a choice is low."""
        for index in range(min(len(self.choices), _MOST_CHOICES_TAKEN_SINGLY)):
            if index < len(self.choices):
                self.try_choices((*self.choices[:index], self.bounds[index] - 1, *self.choices[index + 1 :]))

    def _smaller_recipes(self) -> Iterator[Recipe]:
        """Yield recipes with a run of items dropped.

        Their choices lie together, or else one in each of several lists.
        """
        size, choices = self.size, self.choices
        each, spare = divmod(len(choices), size)
        count = size // 2
        while count and not self.is_spent:
            for first in range(0, size - count + 1, count):
                for start in dict.fromkeys((0, spare)):
                    together = choices[: start + first * each] + choices[start + (first + count) * each :]
                    apart = (
                        c for i, c in enumerate(choices) if i < start or not 0 <= (i - start) % size - first < count
                    )
                    yield from (Recipe(size - count, choices=kept) for kept in (together, tuple(apart)))
                if self.is_spent:
                    return
            count //= 2

    def lower_all_choices(self) -> None:
        ranks = {choice: rank for rank, choice in enumerate(sorted(set(self.choices)))}
        self.try_choices(tuple(ranks[choice] for choice in self.choices))
        for bits in (1, 2, 3, 4, 6):
            self.try_choices(tuple(choice % 2**bits for choice in self.choices))
        while self.try_choices(tuple(choice // 2 for choice in self.choices)):
            pass

    def drop_choices(self) -> None:
        """Drop each choice in turn, for a generator that draws a length and then that many items."""
        for index in reversed(range(min(len(self.choices), _MOST_CHOICES_TAKEN_SINGLY))):
            rest = self.choices[:index] + self.choices[index + 1 :]
            if not self.try_choices(rest) and rest and rest[0]:
                self.try_choices((rest[0] - 1, *rest[1:]))

    def lower_each_choice(self) -> None:
        for index in range(min(len(self.choices), _MOST_CHOICES_TAKEN_SINGLY)):
            for with_its_equals in (True, False):
                while index < len(self.choices) and self._lowers(index, with_its_equals):
                    pass

    def _lowers(self, index: int, with_its_equals: bool) -> bool:
        choices, now = self.choices, self.choices[index]
        without_a_bit = (now - (1 << bit) for bit in reversed(range(now.bit_length())))
        for lower in (0, 1, 2, 3, *without_a_bit):
            changed = (lower if i == index or (with_its_equals and c == now) else c for i, c in enumerate(choices))
            if lower < now and self.try_choices(tuple(changed)):
                return True
        return False


def shrink(problem: LoadedProblem, case: Case, fails: Callable[[Case], Failure | None]) -> Failure | None:
    """Return what `fails` said of the simplest failing case found, or None if the case does not fail on its own."""
    shrinker = _Shrinker(problem, fails)
    if case.recipe is None or not shrinker.improves(case.recipe):
        return None
    shrinker.lower_the_size()
    shrinker.lower_all_choices()
    shrinker.try_smaller_sizes_afresh()
    before = None
    while shrinker.best is not before:
        before = shrinker.best
        shrinker.lower_the_size()
        shrinker.raise_each_choice()
        shrinker.lower_all_choices()
        shrinker.lower_each_choice()
        shrinker.drop_choices()
    return shrinker.best
