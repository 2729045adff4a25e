"""One input that an entrant is held to, with its right answer if that is known."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from maskbench.contract import Args
from maskbench.drawing.recipes import Recipe
from maskbench.problems.loaded import LoadedProblem
from maskbench.results.verdicts import Source
from maskbench.transport.answers import UNKNOWN


class CaseKey:
    """Stands for one input, and is shared by every copy of its case."""


@dataclass(frozen=True)
class Case:
    args: Args
    expected: Any = UNKNOWN
    fresh: bool = False  # run from fresh state, not after the cases before it
    recipe: Recipe | None = None  # if it was generated
    is_further: bool = False  # one of the thousands that follow the listed ones
    stdin: str | None = None  # what a program reads, if a file gave that
    file: str = ""
    seed: int | None = None  # that a generator was given, if that is a program
    name: str = ""  # if it is one of a job's named inputs
    modulus: int | None = None  # `expected` may be only the answer's remainder by this
    source: Source | None = None  # of `expected`, once the sources have been asked
    earlier: Any = UNKNOWN  # the earlier version's answer, if that is right too; it is held to that one strictly
    is_for_the_reference: bool = True  # or else that has had its share of the time, and another source must know
    source_seconds: float = 0  # that the sources took to answer it
    key: CaseKey = field(default_factory=CaseKey, compare=False)

    @property
    def is_empty(self) -> bool:
        """Return whether it is of size 0, which nobody asked for, and which only the earlier version may rule on."""
        return self.recipe is not None and self.recipe.size == 0

    def size(self, problem: LoadedProblem) -> int:
        return self.recipe.size if self.recipe else problem.size_of(*self.args)


def in_order(problem: LoadedProblem, cases: Iterable[Case]) -> list[Case]:
    return sorted(cases, key=lambda case: problem.order(*case.args))


def spread(cases: list[Case], most: int) -> list[Case]:
    """Return at most this many of the cases, spaced evenly from the first to the last."""
    return cases if len(cases) <= most else [cases[index * (len(cases) - 1) // (most - 1)] for index in range(most)]
