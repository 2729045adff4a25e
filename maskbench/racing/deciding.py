"""Time two versions for a gate: each measure gets sets until its ratio is known to lie on one side of the factor.

A race must tell 2% apart, and so fixes its sets beforehand. A gate's factor lies far from both no change and a real
slowdown, so it may stop as soon as it knows.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from maskbench.analysis.floors import FLOORS, has_more_memory, measure_of
from maskbench.analysis.ranking import ratio_of
from maskbench.effort import Effort
from maskbench.racing.contest import Contest, shuffled
from maskbench.racing.load import Clocks
from maskbench.racing.remembering import Observations, first_call
from maskbench.racing.sets import time_one_set, usual_rounds
from maskbench.results import Cell, Sample
from maskbench.supervising.worker import Worker

_FEWEST_SETS = 3
_SETS_TO_FAIL = 6  # the pilot is then left out, and the rest are enough to be trimmed
_SECONDS_TO_FAIL = 10  # past which long calls are steady enough to fail on the fewest sets
_MEMORY_REPEATS = 2


@dataclass
class _Measurement:
    """One measure of the two versions."""

    cells: list[Cell]
    floor: float
    time_a_set: Callable[[int], None]
    may_rest_on_one_set: bool = False  # where that is slow, and shows no sign of a change
    spent: float = 0


def time_until_decided(
    contests: list[Contest], start_ups: dict[Worker, Cell], effort: Effort, clocks: Clocks
) -> Iterator[None]:
    """Give sets to every measure that is still in doubt. This yields after each round of them."""
    assert effort.factor
    measurements = []
    for contest in (each for each in contests if len(each.cells) == 2):
        cells = list(contest.cells.values())
        measurements.append(_Measurement(cells, FLOORS[measure_of(cells[0])], partial(_time_calls, contest)))
        _confirm_memory(contest, effort.factor)
    if contests and len(start_ups) == 2:
        time_a_set = partial(_time_start_ups, start_ups, contests[0].observed)
        time_a_set(0)
        measurements.append(_Measurement(list(start_ups.values()), FLOORS["start-up"], time_a_set, True))
    for number in range(1, effort.most_sets):
        spent = sum(each.spent for each in measurements)
        if not (due := [each for each in measurements if _is_in_doubt(each, effort, spent)]):
            return
        for each in due:
            start, cpu_before = clocks.now(), clocks.own_cpu_seconds()
            each.time_a_set(number)
            each.spent += max(clocks.own_cpu_seconds() - cpu_before, (clocks.now() - start) / 4)
        yield


def _is_in_doubt(measurement: _Measurement, effort: Effort, spent_in_all: float) -> bool:
    """Return whether it needs another set. One that looks like a change may have far longer than one that does not."""
    assert effort.factor
    if any(cell.status != "ok" for cell in measurement.cells):
        return False
    quicker, slower = sorted(measurement.cells, key=lambda cell: cell.seconds)
    ratio, sets = ratio_of(slower, quicker), len(slower.samples)
    least_that_counts = max(effort.factor, 1 + measurement.floor / quicker.seconds)
    looks_changed = ratio.value > math.sqrt(least_that_counts)
    if sets < _FEWEST_SETS:
        return looks_changed or not (measurement.may_rest_on_one_set and quicker.seconds > effort.seconds_each)
    if ratio.high <= least_that_counts:
        return False
    if sets < _SETS_TO_FAIL and measurement.spent < _SECONDS_TO_FAIL:
        return True
    if ratio.low > effort.factor:
        return False
    return spent_in_all < effort.most_seconds if looks_changed else measurement.spent < effort.seconds_each


def _time_calls(contest: Contest, number: int) -> None:
    time_one_set({contest: {worker: usual_rounds(contest, worker) for worker in contest.cells}}, number)


def _time_start_ups(cells: dict[Worker, Cell], observed: dict[Worker, Observations], number: int) -> None:
    """Start each version in a new process, and record how long it took to be ready."""
    for worker in shuffled(list(cells)):
        cell, least = cells[worker], observed[worker].least_input
        worker.close()
        outcome = worker.load() if least is None else worker.check(least)
        if outcome.verdict == "ok":
            cell.status = "ok"
            cell.samples.append(Sample(number, [[worker.process.startup_seconds]], [[outcome.cpu_seconds or 1e-9]]))
        else:
            cell.status, cell.message, cell.samples = outcome.verdict, outcome.message, []
        worker.process.end_fork()


def _confirm_memory(contest: Contest, factor: float) -> None:
    """Measure memory again where the two differ, and keep the least, since an allocator's luck only ever adds."""
    first, second = (cell.memory for cell in contest.cells.values())
    if not (has_more_memory(first, second, factor) or has_more_memory(second, first, factor)):
        return
    for worker, cell in contest.cells.items():
        for _ in range(_MEMORY_REPEATS):
            contest.hold(worker)
            if contest.methods[worker].first == "first calls":
                worker.process.forget()
            is_warmed = contest.observed[worker].warm_up is not None
            peaks = [first_call(worker, index, "memory", is_warmed).memory for index in range(len(contest.inputs))]
            if cell.memory is not None and None not in peaks and not contest.has_fresh_inputs:
                cell.memory = min(cell.memory, max(filter(None, peaks), default=0))
