"""How much time a check and a race may spend. Every run takes a preset, and may change a few of its fields."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from maskbench.text.errors import BadInput

Preset = Literal["usual", "survey", "full", "gate"]


class Sampling(NamedTuple):
    """How far the check goes along its streams of cases, of which each stretch of sizes has one."""

    seconds: float  # of CPU time, for them all
    most_at_a_size: int
    most_at_the_last: int  # which is the ranked size


BEFORE_A_QUICK_RACE = Sampling(0.6, 32, 256)  # for `compare`, whose caller waits for the times


@dataclass(frozen=True)
class Effort:
    """The defaults are the usual effort. docs/method.md gives the error rates that they were measured to have."""

    budget: float | None = None  # in seconds, for the whole run

    # The check.
    further_cases: tuple[int, int, int] = (300, 1_000, 12_000)  # the time for the first decides which a file gets
    sampling_of_files: Sampling = Sampling(9, 256, 8192)  # noqa: RUF009 (it is a tuple)
    sampling_of_functions: Sampling = Sampling(2, 64, 1024)  # noqa: RUF009
    search_seconds: float = 2.5  # of CPU time, for a file's slowest input

    # The climb through the sizes.
    call_limit: float = 4.0  # in seconds; twice a judge's usual limit, so that a near miss still gets a time
    longest_projected_call: float | None = None  # a variant is not tried past this; None leaves it to the limit
    climbing_seconds: float = 0.1  # past the ranked size, an entrant climbs while its calls take less
    is_full: bool = False  # it takes the longer ladders, times every size with care, and measures cold starts

    # The sets at the ranked size.
    close_ratio: float = 1.5  # a pilot can be out by this much, so two entrants within it are in doubt
    seconds_each: float = 1.2  # for an entrant in doubt; enough to find 5% between calls of 10 ms
    most_entrants_paid: float = 4  # more than this share their seconds
    most_seconds: float = 90  # of CPU time for one problem, past the sets that everyone gets
    most_sets: int = 64  # past which an interval is as narrow as its allowance lets it be
    pair_round_seconds: float = 0.25  # two entrants that the report compares are timed where a round takes less
    factor: float | None = None  # a gate's: every measure at every size is timed until it lies on one side of this
    times_start_up: bool = True  # as one of those measures

    # The profiles in a report.
    most_profiled: int = 12  # of the user's entrants; a whole class would take longer to profile than to race
    profiles_compiled_variants: bool = True  # Numba must compile each again


PRESETS: dict[Preset, Effort] = {
    "usual": Effort(),
    # For a quick look at several problems. Most of the time would otherwise go to a few slow variants.
    "survey": Effort(call_limit=2.0, longest_projected_call=0.25, most_seconds=2, profiles_compiled_variants=False),
    "full": Effort(
        call_limit=6.0,
        climbing_seconds=1.0,
        is_full=True,
        seconds_each=3.0,
        most_entrants_paid=math.inf,
        pair_round_seconds=1.5,
    ),
    # A race must tell 2% apart, and a gate only its factor.
    "gate": Effort(seconds_each=0.6, most_seconds=25),
}


def effort_of(preset: Preset, budget: float | None = None, **changes: Any) -> Effort:
    """Return a preset with these fields changed. A budget takes the place of the bound on the sets' seconds."""
    effort = replace(PRESETS[preset], **changes)
    if budget is None:
        return effort
    if not (isinstance(budget, int | float) and 0 < budget < math.inf):
        raise BadInput(f"the budget must be a number of seconds above 0, not {budget!r}")
    return replace(effort, budget=budget, most_seconds=math.inf)
