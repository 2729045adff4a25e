"""Follow one entrant up rising sizes, and project how long its next call will take."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from maskbench.analysis.statistics import Point

_LEAST_SECONDS_TO_PROJECT = 0.002  # a shorter time is mostly a fork's overhead, which says nothing of growth
_HIGHEST_POWER = 6  # no polynomial algorithm in use grows faster, so time that does is taken to be exponential
_MOST_QUICKENING = 3  # times; a factorial's power, or one that comes out from under a call's overhead, rises by less
_POWER_OF_ONE_STEP = 2  # the most that is believed with no step before it
_MOST_LOG_GROWTH = 100  # keeps the projection a finite float


def projected_seconds(points: Iterable[Point], size: int) -> float:
    """Return the time of a call at this size, projected from the largest sizes up to it that were measured.

    The last step's growth counts only as far as the step before bears it out. A cost that sets in at some size, and
    then stays, is a jump and no growth.
    """
    known = sorted(point for point in points if 0 < point[0] <= size)[-3:]
    if len(known) < 2 or known[-1][1] < _LEAST_SECONDS_TO_PROJECT:
        return known[-1][1] if known else 0
    *earlier, power = (_power_between(*pair) for pair in pairwise(known))
    power = min(power, _MOST_QUICKENING * earlier[0] if earlier else _POWER_OF_ONE_STEP)
    (size_before, _), (last_size, last_seconds) = known[-2:]
    if power > _HIGHEST_POWER:
        log_growth = power * math.log(last_size / size_before) * (size - last_size) / (last_size - size_before)
    else:
        log_growth = power * math.log(size / last_size)
    return last_seconds * math.exp(min(_MOST_LOG_GROWTH, log_growth))


def _power_between(smaller: Point, larger: Point) -> float:
    """Return the power of the size that time grew as, between these two."""
    return max(0, math.log(max(larger[1], 1e-9) / max(smaller[1], 1e-9)) / math.log(larger[0] / smaller[0]))


@dataclass
class Climb:
    """One entrant's way up rising sizes. It ends at a failure, or when it would cost too much to go on."""

    longest_call: float = math.inf  # a size whose call projects to more seconds is not tried
    most_seconds: float = math.inf  # for all its calls
    slowest: dict[int, float] = field(default_factory=dict)  # the seconds of its slowest call, by size
    spent: float = 0
    has_stopped: bool = False

    @property
    def points(self) -> list[Point]:
        return sorted(self.slowest.items())

    def projected(self, size: int) -> float:
        return projected_seconds(self.slowest.items(), size)

    def may_try(self, size: int) -> bool:
        return not self.has_stopped and self.spent <= self.most_seconds and self.projected(size) <= self.longest_call

    def through(self, sizes: Iterable[int]) -> Iterator[int]:
        """Yield each size that is still worth trying when its turn comes."""
        return (size for size in sizes if self.may_try(size))

    def record(self, size: int, seconds: float) -> None:
        """Note one call that was answered."""
        self.slowest[size] = max(seconds, self.slowest.get(size, 1e-9))
        self.spent += seconds

    def stop(self) -> None:
        self.has_stopped = True
