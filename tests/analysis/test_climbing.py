"""The one projection of a call's time at the next size."""

import pytest

from maskbench.analysis.climbing import Climb, projected_seconds


@pytest.mark.parametrize(
    ("seconds_at", "sizes", "size"),
    [
        (lambda n: 1e-6 * n * n, (100, 200, 400), 4000),
        (lambda n: 1e-6 * 2**n, (14, 16, 18), 24),
        (lambda n: 0.02, (1, 2, 3), 600),
    ],
    ids=["a power", "an exponential", "a fixed cost"],
)
def test_steady_growth_is_projected(seconds_at, sizes, size):
    assert projected_seconds([(n, seconds_at(n)) for n in sizes], size) == pytest.approx(seconds_at(size))


def test_a_cost_that_sets_in_and_stays_is_no_growth():
    climb = Climb(longest_call=1)
    for size in climb.through([1, 2, 4, 8, 75, 600]):
        climb.record(size, 0.02 if size > 1 else 1e-6)
    assert max(climb.slowest) == 600
