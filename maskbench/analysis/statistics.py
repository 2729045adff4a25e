"""Ratios and growth, with intervals. docs/method.md gives the reasons for the constants."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import fmean, linear_regression, median
from typing import Literal, NamedTuple

from maskbench.results import Growth
from maskbench.text.wording import number

CONFIDENCE = 0.95
MARGIN = 1.02  # a smaller difference is not called, however sure it is
ONE_PROCESS_MARGIN = 1.05  # identical processes differ by about this much, which an interval within one cannot see
_LEVEL = 1.25  # an interval that reaches past this does not show that two are close
_TRIMMED_SHARE = 0.2
_SHARED_BY_ALL_SETS = 0.006  # the deviation that more sets do not average away, as measured on a busy machine
_OVERHEAD_SECONDS = 1e-3  # a call in a new process can cost a good part of this
_LEAST_FACTOR_SHOWN = 1.1
_MOST_FITTED_POINTS = 8

Point = tuple[int, float]  # size, seconds


@cache
def t_quantile(freedom: int) -> float:
    """Return the t for which Student's distribution has CONFIDENCE between -t and t."""

    def probability_within(angle: float) -> float:
        """Follow Abramowitz and Stegun 26.7.3 and 26.7.4, where t is sqrt(freedom) tan(angle)."""
        is_odd = freedom % 2 == 1
        term, series = math.cos(angle) if is_odd else 1.0, 0.0
        for power in range(is_odd, freedom - 1, 2):
            series += term
            term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
        return 2 / math.pi * (angle + math.sin(angle) * series) if is_odd else math.sin(angle) * series

    low, high = 0.0, math.pi / 2
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if probability_within(middle) < CONFIDENCE else (low, middle)
    return math.sqrt(freedom) * math.tan(low)


class Ratio(NamedTuple):
    value: float
    low: float
    high: float
    sets: int  # of fresh processes

    @property
    def call(self) -> Literal["slower", "faster", "too close to call"]:
        margin = MARGIN if self.sets > 1 else ONE_PROCESS_MARGIN
        return "slower" if self.low > margin else "faster" if self.high < 1 / margin else "too close to call"

    @property
    def doubt(self) -> Literal["too close to call", "too few samples to tell"] | None:
        """Return why no difference is called, if none is."""
        if self.call != "too close to call":
            return None
        return "too close to call" if self.low > 1 / _LEVEL and self.high < _LEVEL else "too few samples to tell"

    def describe(self) -> str:
        # Rounded up, the end of an interval that is in doubt could seem to clear the margin.
        low = math.floor(100 * self.low) / 100 if self.doubt and self.low > 1 else self.low
        interval = f"{number(low)} to {number(self.high)}" if self.low else "one sample"
        return f"{number(self.value)}× ({interval})"

    @property
    def inverse(self) -> "Ratio":
        return Ratio(1 / self.value, 1 / self.high, 1 / self.low if self.low else math.inf, self.sets)

    def moved_to(self, value: float) -> "Ratio":
        """Return the ratio with this value. The interval widens, to hold what it did as well."""
        shift = value / self.value
        return Ratio(value, self.low * min(1, shift), self.high * max(1, shift), self.sets)

    def in_words(self, with_interval: bool = True) -> str:
        """Word the ratio as so many times slower or faster, which is never less than once."""
        shown, word = (self, "slower") if self.value >= 1 else (self.inverse, "faster")
        times, _, interval = shown.describe().partition(" ")
        return f"{times} {word} {interval}" if with_interval else f"{times} {word}"

    def as_found(self) -> str:
        """Word the ratio for a sentence. One that is in doubt says why, and gives its interval."""
        return f"{self.in_words()}: {self.doubt}" if self.doubt else self.in_words(False)


def _deviation(values: Sequence[float]) -> float:
    """Return the standard deviation.

    A report takes tens of thousands, and `statistics.stdev` works in exact fractions.
    """
    return math.dist(values, [fmean(values)] * len(values)) / math.sqrt(len(values) - 1)


def _t_interval(logs: Sequence[float], sets: int) -> Ratio:
    middle = fmean(logs)
    if len(logs) < 2:
        return Ratio(math.exp(middle), 0, math.inf, sets)
    spread = t_quantile(len(logs) - 1) * _deviation(logs) / math.sqrt(len(logs))
    return Ratio(math.exp(middle), math.exp(middle - spread), math.exp(middle + spread), sets)


def ratio_over_sets(ratios: Sequence[Sequence[float]]) -> Ratio:
    """Estimate a ratio from each set's ratios, round by round. A set counts once, by its median."""
    return _t_interval([median(map(math.log, each)) for each in ratios], len(ratios))


def trimmed_ratio(ratios: Sequence[Sequence[float]], shares: Sequence[float]) -> Ratio:
    """Estimate a ratio from many sets' ratios, by input and then by set.

    `shares` has each input's share of the time that they are ratios to. A machine's speed can jump between two calls,
    so the highest and lowest fifth of each input's ratios are left out. The interval is Tukey and McLaughlin's, from
    the spread that remains when those are moved in to the nearest kept.
    """
    sets = len(ratios[0])
    cut = int(_TRIMMED_SHARE * sets)
    parts, moved_in = [], []
    for logs, share in zip(([math.log(ratio) for ratio in each] for each in ratios), shares, strict=True):
        kept = sorted(logs)[cut : sets - cut]
        parts.append(share * math.exp(fmean(kept)))
        moved_in.append([min(max(log, kept[0]), kept[-1]) for log in logs])
    by_set = [fmean(logs, parts) for logs in zip(*moved_in, strict=True)]
    error = _deviation(by_set) * math.sqrt(sets) / (sets - 2 * cut)
    spread = t_quantile(sets - 2 * cut - 1) * math.hypot(error, _SHARED_BY_ALL_SETS)
    return Ratio(value := sum(parts) / sum(shares), value * math.exp(-spread), value * math.exp(spread), sets)


def ratio_over_rounds(ratios: Sequence[float]) -> Ratio:
    """Estimate a ratio from one process for each entrant, which is all that results of version 1 hold."""
    return _t_interval([math.log(each) for each in ratios], 1)


class Fit(NamedTuple):
    """A straight line through log time, against size or against log size."""

    model: Growth
    slope: float
    spread: float
    residual: float

    @property
    def estimate(self) -> tuple[float, float, float]:
        """Return the factor per step or the exponent, and its interval."""
        scale = math.exp if self.model == "exponential" else float
        return scale(self.slope), scale(self.slope - self.spread), scale(self.slope + self.spread)

    @property
    def is_growing(self) -> bool:
        return self.slope > self.spread

    @property
    def is_known(self) -> bool:
        """Return whether it grows, and the interval pins the factor to within a half or the exponent to within 1."""
        return self.is_growing and self.spread < (math.log(1.5) if self.model == "exponential" else 1)

    def project(self, start: Point, size: int) -> float:
        """Project from a measured point. A search that grows ever faster ends well above the fitted line."""
        steps = _axis(self.model, size) - _axis(self.model, start[0])
        return start[1] * math.exp(min(600, self.slope * steps))

    def describe(self, size_name: str) -> str:
        value, low, high = map(number, self.estimate)
        if self.model == "exponential" and self.is_growing and self.estimate[0] < _LEAST_FACTOR_SHOWN:
            value, low, high = (number(math.log(2) / (self.slope + sign * self.spread)) for sign in (0, 1, -1))
            return f"2× for each {value} ({low} to {high}) added to {size_name}"
        if self.model == "exponential":
            return f"{value}× ({low} to {high}) per step of {size_name}"
        return f"as {size_name}^{value} ({low} to {high})"


def _axis(model: Growth, size: int) -> float:
    return size if model == "exponential" else math.log(size)


def above_overhead(points: Sequence[Point]) -> list[Point]:
    """Return the largest sizes, without those where the cost of the call itself hides the growth."""
    floor = min(_OVERHEAD_SECONDS, 3 * min((seconds for _, seconds in points), default=0))
    return [point for point in points if point[1] >= floor][-_MOST_FITTED_POINTS:]


def fit(points: Sequence[Point], model: Growth) -> Fit | None:
    if len(points) < 3:
        return None
    xs, ys = [_axis(model, size) for size, _ in points], [math.log(seconds) for _, seconds in points]
    slope, intercept = linear_regression(xs, ys)
    residual = sum((y - intercept - slope * x) ** 2 for x, y in zip(xs, ys, strict=True))
    error = math.sqrt(residual / (len(xs) - 2) / (len(xs) - 1)) / _deviation(xs)
    return Fit(model, slope, t_quantile(len(xs) - 2) * error, residual)


def best_fit(points: Sequence[Point], usual: Growth) -> Fit | None:
    """Fit an exponential if the problem is one, and otherwise whichever form fits better.

    A search can be exponential anyway.
    """
    models: list[Growth] = ["exponential"] if usual == "exponential" else ["power", "exponential"]
    return min(filter(None, (fit(points, model) for model in models)), key=lambda each: each.residual, default=None)
