"""Follow one entrant up rising sizes, and project how long its next call will take."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from maskbench.analysis.statistics import Point

_LEAST_SECONDS_TO_PROJECT = 0.002  # a shorter time is mostly a fork's overhead, which says nothing of growth
_HIGHEST_POWER = 6  # no polynomial algorithm in use grows faster, so time that does is taken to be exponential
_MOST_LOG_GROWTH = 100  # keeps the projection a finite float


def projected_seconds(points: Iterable[Point], size: int, is_exponential: bool | None = None) -> float:
    """Return the time of a call at this size, projected from the two largest sizes up to it that were measured.

    If `is_exponential` is None, their growth decides. False gives a power of the size, which errs low.
    """
    known = sorted(point for point in points if 0 < point[0] <= size)[-2:]
    if len(known) < 2 or known[1][1] < _LEAST_SECONDS_TO_PROJECT:
        return known[-1][1] if known else 0
    (size_before, seconds_before), (last_size, last_seconds) = known
    log_growth = max(0, math.log(last_seconds / max(seconds_before, 1e-9)))
    log_step = math.log(last_size / size_before)
    if is_exponential or (is_exponential is None and log_growth > _HIGHEST_POWER * log_step):
        steps = (size - last_size) / (last_size - size_before)
    else:
        steps = math.log(size / last_size) / log_step
    return last_seconds * math.exp(min(_MOST_LOG_GROWTH, log_growth * steps))


@dataclass
class Climb:
    """One entrant's way up rising sizes. It ends at a failure, or when it would cost too much to go on."""

    longest_call: float = math.inf  # a size whose call projects to more seconds is not tried
    most_seconds: float = math.inf  # for all its calls
    is_exponential: bool | None = None  # as for `projected_seconds`
    slowest: dict[int, float] = field(default_factory=dict)  # the seconds of its slowest call, by size
    spent: float = 0
    has_stopped: bool = False

    @property
    def points(self) -> list[Point]:
        return sorted(self.slowest.items())

    def projected(self, size: int) -> float:
        return projected_seconds(self.slowest.items(), size, self.is_exponential)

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
