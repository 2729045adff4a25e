"""The one judge of whether a change is a slowdown, for the gate and for history."""

from typing import Literal

from maskbench.analysis.statistics import Ratio

Judgement = Literal["too slow", "too noisy to tell", "slower", "faster", "no clear change"]
_MARGIN = 1.05  # wider than the race's, since two builds of one source can differ by that much


def judge(ratio: Ratio, factor: float) -> Judgement:
    """Rule on the ratio of the time after a change to the time before it."""
    if ratio.low > factor:
        return "too slow"
    if ratio.high > factor:
        return "too noisy to tell"
    return "slower" if ratio.low > _MARGIN else "faster" if ratio.high < 1 / _MARGIN else "no clear change"


def is_a_step(ratio: Ratio, factor: float) -> bool:
    """Return whether the change, or undoing it, would fail a gate."""
    return "too slow" in (judge(ratio, factor), judge(ratio.inverse, factor))
