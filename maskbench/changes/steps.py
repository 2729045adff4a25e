"""The one judge of whether a change is a slowdown, for the gate and for history."""

from typing import Literal

from maskbench.analysis.statistics import Ratio

Judgement = Literal["too slow", "probably too slow", "too noisy to tell", "slower", "faster", "no clear change"]
FAILING: tuple[Judgement, ...] = ("too slow", "probably too slow")
_MARGIN = 1.05  # wider than the race's, since two builds of one source can differ by that much


def judge(ratio: Ratio, factor: float) -> Judgement:
    """Rule on the ratio of the time after a change to the time before it.

    Where the interval holds the factor after all the timing, the estimate decides, or noise would excuse a slowdown.
    """
    if ratio.low > factor:
        return "too slow"
    if ratio.high > factor:
        return "probably too slow" if ratio.value > factor else "too noisy to tell"
    return "slower" if ratio.low > _MARGIN else "faster" if ratio.high < 1 / _MARGIN else "no clear change"


def is_a_step(ratio: Ratio, factor: float) -> bool:
    """Return whether the change, or undoing it, is surely too slow."""
    return "too slow" in (judge(ratio, factor), judge(ratio.inverse, factor))
