"""The inputs that an entrant is held to."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from maskbench.contract import Args, Problem
from maskbench.contract.answers import UNKNOWN


class Case(NamedTuple):
    args: Args
    expected: Any = UNKNOWN
    fresh: bool = False  # run from fresh state, not after the cases before it


def in_order(problem: Problem, cases: Iterable[Case]) -> list[Case]:
    return sorted(cases, key=lambda case: problem.order(*case.args))
