"""What watching an entrant on one input shows."""

from collections import Counter
from dataclasses import dataclass, field

from maskbench.contract import Args
from maskbench.profiling.in_worker.sampling import Place
from maskbench.protocol.outcome import Outcome


class Failed(Exception):
    """A watched call crashed or did not end. The message says which."""


def require_ok(outcome: Outcome) -> Outcome:
    if outcome.verdict != "ok":
        raise Failed(f"{outcome.verdict}: {outcome.message}")
    return outcome


@dataclass(eq=False)
class Reading:
    size: int
    args: Args
    plain: Outcome  # of a call that was not watched
    runs: Counter[Place] | None = None  # None if there are too many to count
    is_in_threads: bool = False
    samples: Counter[Place] = field(default_factory=Counter)
    function_samples: Counter[str] = field(default_factory=Counter)  # with the calls that each makes

    @property
    def seconds(self) -> float:
        return max(self.plain.cost, 1e-9)

    def share(self, place: Place) -> float:
        return self.samples[place] / max(1, self.samples.total())

    def seconds_a_run(self, place: Place) -> float | None:
        return self.share(place) * self.seconds / self.runs[place] if self.runs and self.runs[place] else None
