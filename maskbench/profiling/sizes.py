"""Choose the sizes and inputs to profile at: the largest that an entrant answers soon enough, and smaller ones."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from maskbench.contract import Args, Problem
from maskbench.drawing.recipes import Recipe
from maskbench.profiling.readings import Failed, Reading, require_ok
from maskbench.protocol.outcome import Outcome
from maskbench.supervising.worker import Worker
from maskbench.text.errors import ProblemError
from maskbench.worker import probes

_LEAST_SECONDS_TO_PROJECT = 0.002
_MOST_SECONDS_TO_TRY_EACH_INPUT = 0.1
_SHORT_SECONDS = 0.005
_MOST_SIZES_ALL_TRIED = 40
_HIGHEST_POWER = 4  # time that grows faster than this is taken to grow exponentially


def _sizes_up_to(problem: Problem, largest: int) -> list[int]:
    """A problem in one file can make any size, so its halves are added."""
    listed = [size for size in problem.first_workload.full_sizes if size < largest]
    if not (problem.draw and (problem.has_general_reference or problem.values_folder)):
        return [*listed, largest]
    halves = {largest >> shift for shift in range(largest.bit_length())}
    if largest <= _MOST_SIZES_ALL_TRIED:  # its time may be exponential
        halves = set(range(1, largest + 1))
    return sorted(size for size in {*listed, *halves} if size >= problem.least_size or size == largest)


def _inputs(problem: Problem, size: int, is_wanted: bool) -> list[Args]:
    workload = problem.first_workload
    if is_wanted or size in workload.full_sizes:
        return workload.inputs(size)
    with suppress(ProblemError):  # the generator need not make every size
        return [problem.draw(Recipe(size)).args] if problem.draw else []
    return []


def climb(worker: Worker, largest: int, most_seconds: float, must_reach: bool) -> list[Reading]:
    """Each is on the slowest input of its size. Unless it must reach the largest, it stops before a longer call."""
    problem, readings = worker.problem, list[Reading]()
    for size in _sizes_up_to(problem, largest):
        is_needed = must_reach and size == largest
        if not is_needed and _projected(problem, readings, size) > most_seconds:
            continue
        try:
            found = list(_readings_at(worker, size, _inputs(problem, size, size == largest)))
        except Failed:
            if is_needed or (not readings and size in (largest, *problem.first_workload.full_sizes)):
                raise
            if size in problem.first_workload.full_sizes or (readings and readings[-1].seconds > most_seconds / 1000):
                most_seconds = -1  # any larger would fail too
            continue
        readings += [max(found, key=lambda each: each.seconds)] if found else []
    return readings


def _readings_at(worker: Worker, size: int, inputs: list[Args]) -> Iterator[Reading]:
    for args in (each for each in inputs if worker.entrant.runnable.is_meant_for(worker.problem, each)):
        yield (reading := Reading(size, args, timed(worker, args)))
        if reading.seconds > _MOST_SECONDS_TO_TRY_EACH_INPUT and worker.problem.draw and not worker.problem.folder:
            return


def timed(worker: Worker, args: Args) -> Outcome:
    return require_ok(worker.watch(args, _with_memory))


def timed_again(worker: Worker, reading: Reading) -> Outcome:
    """A new fork's first touch of its pages would be most of a short call's time."""
    if reading.seconds > _SHORT_SECONDS or not worker.can_fork:
        return timed(worker, reading.args)
    worker.forget()
    worker.touch_pages()
    outcome = require_ok(worker.watch(reading.args, lambda: probes.timed, in_a_new_fork=False))
    return replace(outcome, memory=reading.plain.memory)


def _with_memory() -> probes.Probe:
    return probes.with_memory


def _projected(problem: Problem, readings: list[Reading], size: int) -> float:
    if len(readings) < 2 or readings[-1].seconds < _LEAST_SECONDS_TO_PROJECT:
        return readings[-1].seconds if readings else 0
    before, last = readings[-2:]
    growth = max(1, last.seconds / before.seconds)
    steps = math.log(size / last.size) / math.log(last.size / before.size)
    if problem.growth == "exponential" or math.log(growth) > _HIGHEST_POWER * math.log(last.size / before.size):
        steps = (size - last.size) / (last.size - before.size)
    return float(last.seconds * growth ** min(steps, 30))
