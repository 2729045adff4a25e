"""Thousands of small, varied cases, for the faults that few inputs show.

The list depends on the problem alone, and is made as far as some entrant gets. Inputs whose right answers are rare are
changed a little to make more, since a near miss often lies beside them.
"""

import random
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, zip_longest

from maskbench.checking.cases.case import Case
from maskbench.contract import Args
from maskbench.drawing.generators import changed_a_little
from maskbench.drawing.recipes import ALL_STYLES, Drawn, Recipe, Style
from maskbench.problems.loaded import LoadedProblem
from maskbench.text.errors import ProblemError
from maskbench.transport.answers import UNKNOWN

# Together they fill one batch, and about a quarter are changed from earlier inputs.
_NEW_IN_A_BATCH, _CHANGED_IN_A_BATCH = 190, 60
# A size and style that give no new input so many times running are used up.
_MOST_MISSES, _MOST_UNIFORM_MISSES = 7, 40
_STYLE_WEIGHTS = {"uniform": 6, "mixed": 2}
_AT_A_TIME = 250  # as many as a worker takes in one batch
_MOST_PARENTS = 1000  # the latest inputs, which changed ones are made from; it bounds the memory
_PARENTS_COMPARED = 3  # of which the one with the rarest answer is changed
_SMALL_SIZES, _FEWEST_SIZES = 10, 4  # past ten, a brute force is too slow for thousands of cases
_MOST_LINES, _MOST_CHOICES = 4000, 200  # for one input, on average
_INPUTS_MEASURED = 4  # at each size, to estimate the two means above


def quick_sizes(problem: LoadedProblem, lines_run: Callable[[Args], int | None] | None) -> list[int]:
    """Return the judge's quick sizes, or else the smallest ones, at which making and answering an input is cheap."""
    if problem.judge.quick_sizes or problem.draw_allowed is None:
        return list(problem.judge.quick_sizes)
    sizes: list[int] = []
    for size in range(problem.least_size, problem.first_workload.ranked_size + 1)[:_SMALL_SIZES]:
        recipes = [Recipe(size, seed, is_recorded=True) for seed in range(_INPUTS_MEASURED)]
        drawn = list(filter(None, problem.draw_allowed(recipes).drawn)) if len(sizes) >= _FEWEST_SIZES else []
        if sum(len(each.choices) for each in drawn) > _MOST_CHOICES * len(drawn):
            break
        lines = [lines_run(each.args) for each in drawn] if lines_run else []
        if None in lines or sum(filter(None, lines)) > _MOST_LINES * len(drawn):
            break
        sizes.append(size)
    return sizes


class FurtherCases:
    """`with_answers` fills in the right answers that are known.

    `listed` gives the cases that come before these.
    """

    def __init__(
        self,
        problem: LoadedProblem,
        find_sizes: Callable[[], list[int]],
        with_answers: Callable[[list[Case]], list[Case]],
        listed: Callable[[], list[Case]],
    ) -> None:
        self.problem, self._find_sizes, self._with_answers = problem, find_sizes, with_answers
        self._listed = listed
        self.why_short = ""  # the problem's mistake that ended the list
        self.seconds_each = 0.0  # that the problem's own code took, for a case of the first batch
        self.cases: list[Case] = []
        self._seen = set[str]()
        self._weights: dict[tuple[int, Style], float] | None = None  # of each size and style that is not used up
        self._misses: Counter[tuple[int, Style]] = Counter()
        self._parents: list[tuple[Case, Drawn]] = []
        self._answers: Counter[str] = Counter()
        self._rng, self._seeds = random.Random(0), count(1000)
        self._lock = threading.Lock()  # several entrants are checked at once

    def between(self, start: int, stop: int) -> list[Case]:
        """Return this slice of the list, making more if need be. It is shorter if the generator has no more to give."""
        with self._lock:
            if self._weights is None:
                self._seen = {repr(case.args) for case in self._listed() if not case.fresh}
                self._weights = _weights(self._find_sizes())
            while len(self.cases) < stop and self._weights:
                try:
                    self._add_a_batch(self._weights)
                except ProblemError as error:
                    self.why_short, self._weights = str(error), {}
            return self.cases[start:stop]

    def in_batches(self, start: int, stop: int) -> Iterator[list[Case]]:
        """Yield this slice in batches. Each is made while the one before is being answered."""
        bounds = [(first, min(first + _AT_A_TIME, stop)) for first in range(start, stop, _AT_A_TIME)]
        with ThreadPoolExecutor(1) as maker:
            for now, following in zip_longest(bounds, bounds[1:]):
                batch = self.between(*now)
                if following:
                    maker.submit(self.between, *following)
                yield batch

    def _add_a_batch(self, weights: dict[tuple[int, Style], float]) -> None:
        assert self.problem.draw_allowed
        kinds = self._rng.choices(list(weights), list(weights.values()), k=_NEW_IN_A_BATCH)
        recipes = [Recipe(size, next(self._seeds), style, is_recorded=True) for size, style in kinds]
        recipes += [self._changed_recipe() for _ in range(_CHANGED_IN_A_BATCH if self._parents else 0)]
        batch, new = self.problem.draw_allowed(recipes), {}
        for place, (recipe, drawn) in enumerate(zip(recipes, batch.drawn, strict=True)):
            if drawn and (key := repr(drawn.args)) not in self._seen:
                self._seen.add(key)
                new[place] = Case(drawn.args, recipe=recipe._replace(choices=drawn.choices), is_further=True), drawn
        answered = self._with_answers([case for case, _ in new.values()])
        seconds = sum(case.source_seconds for case in answered)
        self.seconds_each = self.seconds_each or (batch.cpu_seconds + seconds) / len(recipes)
        known = {place: case for place, case in zip(new, answered, strict=True) if case.expected is not UNKNOWN}
        self.cases += known.values()
        self._answers.update(repr(case.expected) for case in known.values())
        self._parents = [*self._parents, *((case, new[place][1]) for place, case in known.items())][-_MOST_PARENTS:]
        for place, kind in enumerate(kinds):
            self._misses[kind] = 0 if place in known else self._misses[kind] + 1
            if self._misses[kind] >= (_MOST_UNIFORM_MISSES if kind[1] == "uniform" else _MOST_MISSES):
                weights.pop(kind, None)

    def _changed_recipe(self) -> Recipe:
        parents = self._rng.choices(self._parents, k=_PARENTS_COMPARED)
        case, drawn = min(parents, key=lambda parent: self._answers[repr(parent[0].expected)])
        choices = changed_a_little(drawn, self._rng)
        return Recipe(case.size(self.problem), next(self._seeds), choices=choices, is_recorded=True)


def _weights(sizes: list[int]) -> dict[tuple[int, Style], float]:
    """Return how often to draw each size and style.

    Larger sizes are commoner, since the least have few inputs. The greatest is slow, and is less so.
    """
    by_size = {size: place + 1 if size != sizes[-1] else (place + 1) / 2 for place, size in enumerate(sizes)}
    return {(size, style): by_size[size] * _STYLE_WEIGHTS.get(style, 1) for size in sizes for style in ALL_STYLES}
