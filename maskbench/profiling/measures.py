"""Profile one version of a function in the measure that a gate found it costlier in."""

import time
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from maskbench.analysis.floors import Measure
from maskbench.contract import Args
from maskbench.profiling import sizes
from maskbench.profiling.in_worker import tracing
from maskbench.profiling.in_worker.sampling import Frame, Place, Sampler, Stack, sample_from_now_on, samples_in
from maskbench.profiling.python import PythonWatcher
from maskbench.profiling.readings import Failed, Reading, require_ok
from maskbench.supervising.launcher import Stopped
from maskbench.supervising.worker import Worker
from maskbench.system.tools import scratch_folder

_SAMPLES = 1200  # at which a share is good to about a point and a half
_SAMPLING_SECONDS = 2.5
_MOST_LINES_COUNTED = 6_000_000  # for all the inputs; about two seconds' worth
_MOST_LINES_WITH_MEMORY = 3_000_000


class Calls(NamedTuple):
    """The calls that were found costlier."""

    measure: Measure
    inputs: list[Args]
    least_input: Args | None  # that start-up ends with


@dataclass
class Costs:
    """Where one version spends. It is filled in step by step, since the time for that may run out."""

    stacks: dict[Stack, float] = field(default_factory=dict)  # in seconds or bytes
    samples: int = 0
    runs: Counter[Place] | None = None  # for all the inputs
    failure: str = ""


def find_costs(worker: Worker, calls: Calls, costs: Costs) -> None:
    """Fill in the costs, for as long as the worker is allowed to run."""
    worker.process.stop_auditing()
    with suppress(Stopped), worker, ExitStack() as stack:
        try:
            if calls.least_input is not None:
                worker.answer_at_start(calls.least_input)
            if calls.measure == "start-up":
                _of_starting_up(worker, calls, costs)
            elif calls.measure == "memory":
                _of_memory(worker, calls.inputs[0], costs)
            else:
                _of_calls(worker, calls, costs, stack)
        except Failed as error:
            costs.failure = str(error).splitlines()[-1]


def _of_calls(worker: Worker, calls: Calls, costs: Costs, stack: ExitStack) -> None:
    is_repeated = calls.measure == "repeated"
    watcher, readings = PythonWatcher(worker, stack, needs_new_forks=not is_repeated), []
    for args in calls.inputs:
        if is_repeated:
            worker.answer_at_start(args)
        readings.append(reading := Reading(0, args, sizes.timed(worker, args)))
        reading.plain = sizes.timed_again(worker, reading)
        watcher.sample(reading, _SAMPLES // len(calls.inputs), _SAMPLING_SECONDS / len(calls.inputs))
        for frames, count in reading.stacks.items():
            costs.stacks[frames] = costs.stacks.get(frames, 0) + reading.seconds * count / reading.stacks.total()
        costs.samples += reading.stacks.total()
    for reading in readings:
        watcher.count(reading, _MOST_LINES_COUNTED // len(readings))
    if all(reading.runs for reading in readings):
        costs.runs = sum((reading.runs or Counter() for reading in readings), Counter())


def _of_memory(worker: Worker, args: Args, costs: Costs) -> None:
    probe = partial(tracing.measuring_allocation, str(worker.entrant.path), _MOST_LINES_WITH_MEMORY)
    if (raised := require_ok(worker.watch(args, probe)).seen) is None:
        raise Failed("it runs too many lines to follow")
    costs.stacks = {(Frame(*place),): amount for place, amount in raised.items()}


def _of_starting_up(worker: Worker, calls: Calls, costs: Costs) -> None:
    sampler, end = Sampler(str(worker.entrant.path)), time.monotonic() + _SAMPLING_SECONDS
    with scratch_folder() as folder:
        worker.process.start_like(worker.process, partial(sample_from_now_on, sampler, str(folder / "stacks")))
        while time.monotonic() < end:
            require_ok(worker.load() if calls.least_input is None else worker.check(calls.least_input))
            worker.close()
        samples = samples_in((folder / "stacks").read_bytes(), sampler)
    costs.stacks = {frames: count for (_, frames), count in samples.items() if frames}
    costs.samples = int(sum(costs.stacks.values()))
