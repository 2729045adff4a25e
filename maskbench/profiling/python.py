"""Watch an entrant that is written in Python."""

import re
import time
from collections import Counter
from collections.abc import Iterable
from functools import partial

from maskbench.profiling.calls import count_calls
from maskbench.profiling.in_worker import tracing
from maskbench.profiling.in_worker.sampling import Place, sampling
from maskbench.profiling.readings import Reading, require_ok
from maskbench.protocol.outcome import Work
from maskbench.protocol.requests import Measure
from maskbench.supervising.worker import Worker

_MOST_LINES_WITH_MEMORY = 400_000
_MOST_CALLS = 30_000
_LONGEST_REPEATED_SECONDS = 0.05
_SECONDS_A_REQUEST = 0.05
_FEWEST_SAMPLES_AT_A_TIME = 10
_ASSIGNMENT = re.compile(r"^\s*\w+\s*=(?!=)")
_DOTTED_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*(?:\.\w+)*")


class PythonWatcher:
    most_lines = 3_000_000  # that are worth the wait to count

    def __init__(self, worker: Worker) -> None:
        self.worker, self.file = worker, str(worker.entrant.path)

    def count(self, reading: Reading, most_lines: int) -> None:
        outcome = self.worker.watch(reading.args, partial(tracing.counting_runs, self.file, most_lines))
        if outcome.verdict != "timeout" and (runs := require_ok(outcome).seen):
            reading.runs, reading.is_in_threads = runs

    def sample(self, reading: Reading, wanted: int, seconds: float) -> None:
        """Sample the call's stack.

        A sample that lands while Python is making a frame can crash it, and fewer are then taken at a time.
        """
        remembers, count = self._how_to_repeat(reading)
        at_a_time, end = wanted, time.monotonic() + seconds
        while True:
            if remembers and reading.seconds < _LONGEST_REPEATED_SECONDS:
                self.worker.process.forget()
                self.worker.process.touch_pages()
            is_new = remembers and reading.seconds >= _LONGEST_REPEATED_SECONDS
            probe = partial(sampling, self.file, reading.seconds, count, reading.is_in_threads, at_a_time)
            outcome = self.worker.watch(reading.args, probe, is_new)
            if outcome.verdict == "crash" and at_a_time > _FEWEST_SAMPLES_AT_A_TIME:
                at_a_time, end = at_a_time * 2 // 3, end + seconds / 2
                continue
            if samples := require_ok(outcome).seen:
                reading.samples += samples.places
                reading.function_samples += samples.functions
            if reading.samples.total() >= wanted or time.monotonic() > end:
                return

    def _how_to_repeat(self, reading: Reading) -> tuple[bool, int]:
        """Return whether each call needs a new fork, and how many may be made on one copy of the input."""
        if reading.seconds > _LONGEST_REPEATED_SECONDS or self.worker.hold([reading.args]).verdict != "ok":
            return True, 1
        first, again = (require_ok(self.worker.ask(Measure(0, "steps"))).steps for _ in range(2))
        if first and again and (first.own > again.own or first.library > 2 * again.library + 100):
            return not self.worker.entrant.runnable.starts_afresh, 1
        changes_its_input = require_ok(self.worker.ask(Measure(0, "change"))).input_change is not None
        return False, 1 if changes_its_input else max(1, int(_SECONDS_A_REQUEST / reading.seconds))

    def containers(self, reading: Reading, texts: dict[Place, str]) -> dict[tuple[Place, str], tuple[int, str]]:
        names = {place: list(_names_in(text)) for place, text in texts.items()}
        return self.worker.watch(reading.args, partial(tracing.measuring_containers, self.file, names)).seen or {}

    def allocation(self, reading: Reading) -> Counter[Place]:
        if reading.runs is None or reading.runs.total() > _MOST_LINES_WITH_MEMORY:
            return Counter()
        probe = partial(tracing.measuring_allocation, self.file, 4 * _MOST_LINES_WITH_MEMORY)
        return self.worker.watch(reading.args, probe).seen or Counter()

    def calls(self, reading: Reading, costly: Iterable[str]) -> Work | None:
        return count_calls(self.worker, reading.args, _MOST_CALLS, set(costly)).work


def _names_in(text: str) -> Iterable[str]:
    """Return the names that a line reads. For `self.queue.pop(0)` those are self, self.queue and self.queue.pop."""
    for dotted in _DOTTED_NAME.findall(_ASSIGNMENT.sub("", text.partition("#")[0])):
        parts = dotted.split(".")
        yield from (".".join(parts[:length]) for length in range(1, len(parts) + 1))
