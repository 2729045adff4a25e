"""The sizes at which one entrant overtakes another."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from maskbench.analysis.ranking import Standing, ratio_of
from maskbench.analysis.statistics import Ratio

_WELL_AHEAD = 1.5  # a few samples can show this much, even where their interval is too wide to
_FEW_SETS = 3


class Crossover(NamedTuple):
    faster_below: str
    faster_above: str
    low: int  # the last size at which the first was seen to be ahead
    high: int  # the first at which the other was

    def describe(self, size_name: str) -> str:
        return f"{self.faster_above} passes {self.faster_below} between {size_name} = {self.low:,} and {self.high:,}."


def crossovers_of(first: Standing, second: Standing) -> Iterator[Crossover]:
    """Yield the places where one entrant overtakes the other.

    A size at which they are too close to call is passed over.
    """
    leaders = []
    for size in first.cells:
        if (ours := first.rankable_at(size)) and (theirs := second.rankable_at(size)):
            if _is_clear(ratio := ratio_of(ours, theirs)):
                leaders.append((size, first if ratio.value < 1 else second))
        elif first.timed(size) and _gave_up_at(second, size):
            leaders.append((size, first))
        elif second.timed(size) and _gave_up_at(first, size):
            leaders.append((size, second))
    for (low, before), (high, after) in pairwise(leaders):
        if before is not after:
            yield Crossover(before.entrant.name, after.entrant.name, low, high)


def crossovers_in(field: list[Standing]) -> list[Crossover]:
    found = (each for pair in combinations(field, 2) for each in crossovers_of(*pair))
    return sorted(found, key=lambda each: (each.low, each.high))


def _is_clear(ratio: Ratio) -> bool:
    is_far = ratio.sets <= _FEW_SETS and not 1 / _WELL_AHEAD < ratio.value < _WELL_AHEAD
    return is_far or ratio.call != "too close to call"


def _gave_up_at(standing: Standing, size: int) -> bool:
    return size in standing.cells and standing.cells[size].status == "timeout"
