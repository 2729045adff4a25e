"""Watch an entrant that runs in Python, with any Numba or Cython that it calls."""

import re
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

from maskbench.profiling.calls import count_calls
from maskbench.profiling.compiled import build_sampler, stacks_of_addresses, worker_with_numbas_lines
from maskbench.profiling.in_worker import tracing
from maskbench.profiling.in_worker.machine_code import CompiledCode, seeing_compiled_code
from maskbench.profiling.in_worker.sampling import Place, Sampler, Samples, sampling
from maskbench.profiling.readings import Failed, Reading, require_ok
from maskbench.protocol.outcome import Work
from maskbench.protocol.requests import Measure
from maskbench.supervising.worker import Worker
from maskbench.system.tools import scratch_folder
from maskbench.worker import probes

_MOST_LINES_WITH_MEMORY = 400_000
_MOST_CALLS = 30_000
_LONGEST_REPEATED_SECONDS = 0.05
_SECONDS_A_REQUEST = 0.05
_FEWEST_SAMPLES_AT_A_TIME = 10
_IN_THREADS = 1.2  # times its wall time, that a call takes in CPU time
_ASSIGNMENT = re.compile(r"^\s*\w+\s*=(?!=)")
_DOTTED_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*(?:\.\w+)*")


class PythonWatcher:
    most_lines = 3_000_000  # that are worth the wait to count

    def __init__(self, worker: Worker, stack: ExitStack, needs_new_forks: bool = False) -> None:
        self.worker, self.file, self.unseen = worker, str(worker.entrant.path), ""
        self._stack, self._needs_new_forks = stack, needs_new_forks

    def count(self, reading: Reading, most_lines: int) -> None:
        outcome = self.worker.watch(reading.args, partial(tracing.counting_runs, self.file, most_lines))
        if outcome.verdict != "timeout" and (runs := require_ok(outcome).seen):
            reading.runs, reading.is_in_threads = runs

    def sample(self, reading: Reading, wanted: int, seconds: float) -> None:
        """Sample the call's stack, with that of its compiled code if it has any."""
        is_in_threads = reading.is_in_threads or reading.plain.cpu_seconds > _IN_THREADS * reading.plain.seconds
        sampler = Sampler(self.file, is_in_threads)
        compiled: CompiledCode = require_ok(self.worker.watch(reading.args, seeing_compiled_code)).seen
        if any(compiled) and not self.unseen:
            try:
                return self._sample_inside(reading, sampler, compiled, wanted, seconds)
            except Failed as error:
                self.unseen = f"Lines are not available inside its compiled code: {str(error).splitlines()[-1]}."
        for (_, stack), count in self._samples(self.worker, reading, sampler, wanted, seconds).items():
            reading.add(stack, count)

    @cached_property
    def _folder(self) -> Path:
        return self._stack.enter_context(scratch_folder())

    @cached_property
    def _library(self) -> str:
        return build_sampler(self._folder)

    @cached_property
    def _worker_for_numba(self) -> Worker:
        return worker_with_numbas_lines(self.worker, self._folder, self._stack)

    def _sample_inside(
        self, reading: Reading, sampler: Sampler, compiled: CompiledCode, wanted: int, seconds: float
    ) -> None:
        sampler, worker = sampler._replace(library=self._library), self.worker
        if compiled.has_numba:
            worker = self._worker_for_numba
            require_ok(worker.watch(reading.args, lambda: probes.timed))  # which compiles it
        samples = self._samples(worker, reading, sampler, wanted, seconds)
        lines = stacks_of_addresses(samples)
        if lines and not any(lines.values()):
            raise Failed("its build kept no line tables, or not the C file that Cython wrote")
        for (addresses, callers), count in samples.items():
            reading.add((*(frame for address in addresses for frame in lines[address]), *callers), count)
        if lines:
            reading.runs = None  # those of its Python alone would mislead

    def _samples(self, worker: Worker, reading: Reading, sampler: Sampler, wanted: int, seconds: float) -> Samples:
        """Make calls until there are enough samples.

        One that lands while Python is making a frame can crash it, and fewer are then taken at a time.
        """
        remembers, count = self._how_to_repeat(reading)
        samples, at_a_time, end, each_call = Samples(), wanted, time.monotonic() + seconds, reading.seconds
        while True:
            if remembers and reading.seconds < _LONGEST_REPEATED_SECONDS:
                worker.process.forget()
                worker.process.touch_pages()
            is_new = remembers and reading.seconds >= _LONGEST_REPEATED_SECONDS
            outcome = worker.watch(reading.args, partial(sampling, sampler, each_call, count, at_a_time), is_new)
            if outcome.verdict == "crash" and at_a_time > _FEWEST_SAMPLES_AT_A_TIME:
                at_a_time, end = at_a_time * 2 // 3, end + seconds / 2
                continue
            samples += require_ok(outcome).seen or Samples()
            if count > 1 and 0 < outcome.seconds < each_call:  # a call in a loop is often far quicker than one alone
                each_call, count = outcome.seconds, int(_SECONDS_A_REQUEST / outcome.seconds)
            if samples.total() >= wanted or time.monotonic() > end:
                return samples

    def _how_to_repeat(self, reading: Reading) -> tuple[bool, int]:
        """Return whether each call needs a new fork, and how many may be made on one copy of the input."""
        is_long = reading.seconds > _LONGEST_REPEATED_SECONDS
        if is_long or self._needs_new_forks or self.worker.hold([reading.args]).verdict != "ok":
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
