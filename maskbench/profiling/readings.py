"""What a profiler provides, and what watching an entrant on one input shows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from maskbench.contract import Args
from maskbench.profiling.in_worker.sampling import Place, Stack
from maskbench.protocol.outcome import Outcome, Work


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
    samples: Counter[Place] = field(default_factory=Counter)  # by the innermost of the user's lines
    stacks: Counter[Stack] = field(default_factory=Counter)  # the same samples, whole

    def add(self, stack: Stack, count: int) -> None:
        """Add samples, unless they hold none of the user's code."""
        if stack:
            self.stacks[stack] += count
            self.samples[stack[0].place] += count

    def functions_with_most_time(self) -> list[str]:
        """Return the names of those that take over half of it, with the calls that they make."""
        samples = Counter[str]()
        for stack, count in self.stacks.items():
            samples.update(dict.fromkeys({frame.function for frame in stack}, count))
        return [name for name, count in samples.items() if 2 * count > self.samples.total()]

    @property
    def seconds(self) -> float:
        return max(self.plain.cost, 1e-9)

    def share(self, place: Place) -> float:
        return self.samples[place] / max(1, self.samples.total())

    def seconds_a_run(self, place: Place) -> float | None:
        return self.share(place) * self.seconds / self.runs[place] if self.runs and self.runs[place] else None


class Watcher(Protocol):
    """A profiler for one kind of entrant. What it cannot see, it leaves empty."""

    most_lines: int  # that are worth the wait to count
    unseen: str  # a sentence on the code that it could not see inside, if there is any

    def count(self, reading: Reading, most_lines: int) -> None:
        """Fill in how often each line runs, unless there are more than this many in all."""

    def sample(self, reading: Reading, wanted: int, seconds: float) -> None:
        """Fill in where the time goes, with about this many samples or until the seconds are spent."""

    def containers(self, reading: Reading, texts: dict[Place, str]) -> dict[tuple[Place, str], tuple[int, str]]:
        """Return the most items and the type of each container that these lines name."""

    def allocation(self, reading: Reading) -> Counter[Place]:
        """Return by how many bytes each line raised the peak of memory."""

    def calls(self, reading: Reading, costly: Iterable[str]) -> Work | None:
        """Return the calls and states of a recursive function, or of one of these costly ones."""
