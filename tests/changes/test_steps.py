"""How a time is ruled on when noise leaves its interval wide."""

import pytest
import synthetic

from maskbench.analysis.statistics import Ratio
from maskbench.changes.costs import changed_costs
from maskbench.changes.judging import _ruling_on_a_cost
from maskbench.changes.steps import is_a_step, judge
from maskbench.results import Sample


@pytest.mark.parametrize(
    ("value", "low", "high", "words"),
    [
        (1.5, 1.3, 1.7, "too slow"),
        (1.5, 1.1, 2.0, "probably too slow"),
        (1.1, 0.9, 1.3, "too noisy to tell"),
        (1.1, 1.08, 1.12, "slower"),
    ],
)
def test_the_estimate_decides_where_the_interval_cannot(value, low, high, words):
    ratio = Ratio(value, low, high, sets=6)
    assert judge(ratio, 1.2) == words
    assert is_a_step(ratio, 1.2) == (words == "too slow"), "history marks only what is sure"


def test_noise_excuses_no_slowdown_at_a_smaller_size():
    record = synthetic.problem({"new": lambda size: 1.0, "old": lambda size: 1.0}, sizes=(10, 20), noise=0)
    [workload] = record.workloads
    workload.cells[0].samples = [Sample(number, [[each]], [[each]]) for number, each in enumerate((1.2, 2.0, 3.3))]
    [cost] = changed_costs(record, workload, 1.2)
    ruling = _ruling_on_a_cost(cost, 1.2)
    assert cost.timing.ratio.low < 1.2 and (ruling.words, ruling.status, cost.at[1]) == ("probably too slow", 1, 10)
