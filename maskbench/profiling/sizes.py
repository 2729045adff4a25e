"""Choose the sizes and inputs to profile at: the largest that an entrant answers soon enough, and smaller ones."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from maskbench.analysis.climbing import Climb
from maskbench.contract import Args
from maskbench.drawing.recipes import Recipe
from maskbench.problems.loaded import LoadedProblem
from maskbench.profiling.readings import Failed, Reading, require_ok
from maskbench.protocol.outcome import Outcome
from maskbench.supervising.worker import Worker
from maskbench.text.errors import ProblemError
from maskbench.transport.records import raised_by
from maskbench.transport.sealing import identity_of
from maskbench.worker import probes

_MOST_SECONDS_TO_TRY_EACH_INPUT = 0.1
_SHORT_SECONDS = 0.005
_MOST_SIZES_ALL_TRIED = 40


def _sizes_up_to(problem: LoadedProblem, largest: int) -> list[int]:
    """Return the sizes to try. A problem in one file can make any size, so its halves are added."""
    listed = [size for size in problem.first_workload.full_sizes if size < largest]
    if not (problem.draw and (problem.has_general_reference or not problem.has_types)):
        return [*listed, largest]
    halves = {largest >> shift for shift in range(largest.bit_length())}
    if largest <= _MOST_SIZES_ALL_TRIED:  # its time may be exponential
        halves = set(range(1, largest + 1))
    return sorted(size for size in {*listed, *halves} if size >= problem.least_size or size == largest)


def _inputs(problem: LoadedProblem, size: int, is_wanted: bool) -> list[Args]:
    workload = problem.first_workload
    if problem.has_named_inputs:
        return [each.inputs(1)[0] for each in problem.workloads.values()]
    if is_wanted or size in workload.full_sizes:
        return workload.inputs(size)
    with suppress(ProblemError):  # the generator need not make every size
        return [problem.draw(Recipe(size)).args] if problem.draw else []
    return []


def start_up(worker: Worker, size: int) -> bool:
    """Have a function's worker do what a race does before a call, so that set-up at first use is not profiled.

    Return whether it is a suite's benchmark that spoils its own state. Any other of those is profiled when repeated.
    """
    problem = worker.problem
    if problem.answers == "collected":
        [args] = problem.first_workload.inputs(1)
        if require_ok(worker.check(args, fresh=True)).input_change:
            return True
        worker.answer_at_start(args)
    elif (least := least_input(problem, size)) is not None and worker.entrant.policy.has_three_times:
        worker.answer_at_start(least)
    return False


def least_input(problem: LoadedProblem, size: int) -> Args | None:
    """Return the generator's least input, unless that is one of those at this size."""
    with suppress(ProblemError):
        if problem.draw and not problem.has_types and problem.least_size < size:
            least = problem.draw(Recipe(problem.least_size)).args
            return None if identity_of(least) == identity_of(problem.draw(Recipe(size)).args) else least
    return None


def readings_up_to(worker: Worker, largest: int, most_seconds: float, must_reach: bool) -> list[Reading]:
    """Time the slowest input of each size. Unless it must reach the largest, it stops before a longer call."""
    problem, readings = worker.problem, list[Reading]()
    climb = Climb(most_seconds)
    for size in _sizes_up_to(problem, largest):
        is_needed = must_reach and size == largest
        if not (is_needed or climb.may_try(size)):
            continue
        try:
            found = list(_readings_at(worker, size, _inputs(problem, size, size == largest)))
        except Failed:
            if is_needed or (not readings and size in (largest, *problem.first_workload.full_sizes)):
                raise
            if size in problem.first_workload.full_sizes or (readings and readings[-1].seconds > most_seconds / 1000):
                climb.stop()  # any larger would fail too
            continue
        if found:
            readings.append(max(found, key=lambda each: each.seconds))
            climb.record(size, readings[-1].seconds)
    return readings


def _readings_at(worker: Worker, size: int, inputs: list[Args]) -> Iterator[Reading]:
    for args in inputs:
        if _raises(worker, args):
            continue
        yield (reading := Reading(size, args, timed(worker, args)))
        if reading.seconds > _MOST_SECONDS_TO_TRY_EACH_INPUT and worker.problem.draw and not worker.problem.folder:
            return


def _raises(worker: Worker, args: Args) -> bool:
    """Return whether its answer to this input is an exception. Such an input is never timed."""
    may_raise = worker.problem.raises or worker.problem.level != "rivals"
    return bool(may_raise and raised_by(worker.check(args, fresh=True).answer))


def timed(worker: Worker, args: Args) -> Outcome:
    # A lambda is sent by value. A named function would make each fork import this module, and all that it needs.
    return require_ok(worker.watch(args, lambda: probes.with_memory))


def timed_again(worker: Worker, reading: Reading) -> Outcome:
    """Time the call again, since a new fork's first touch of its pages would be most of a short call's time."""
    if reading.seconds > _SHORT_SECONDS or not worker.process.can_fork:
        return timed(worker, reading.args)
    worker.process.forget()
    worker.process.touch_pages()
    outcome = require_ok(worker.watch(reading.args, lambda: probes.timed, in_a_new_fork=False))
    return replace(outcome, memory=reading.plain.memory)
