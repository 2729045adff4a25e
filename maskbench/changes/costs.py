"""Read what two versions cost from the record of their race: three times at every size, and memory."""

from collections.abc import Iterator
from typing import NamedTuple

from maskbench.analysis.floors import FLOORS, Measure, has_more_memory, measure_of
from maskbench.analysis.ranking import clock_shown, ratio_of, seconds_beside, was_busy
from maskbench.analysis.statistics import Ratio
from maskbench.changes.steps import FAILING, is_a_step, judge
from maskbench.results import Cell, Clock, ProblemResult, WorkloadResult


class Timing(NamedTuple):
    before: float  # seconds
    after: float
    clock: Clock
    ratio: Ratio  # after over before
    memory_before: int | None
    memory_after: int | None
    was_busy: bool


class Cost(NamedTuple):
    """One measure of the two versions."""

    label: str  # of its input
    at: tuple[str, int]  # the workload's name, and the size
    measure: Measure
    timing: Timing
    words: str
    has_changed: bool = False  # by more than the floor, and it either fails or is surely a step the other way


def main_cost(record: ProblemResult, workload: WorkloadResult, factor: float, is_of_a_suite: bool) -> Cost | None:
    """Return the time at the ranked size: of a first call if either version remembers, and else of repeated ones.

    For a suite it is always of repeated calls where there are any, as its own tool has it.
    """
    costs = _times_at(record, workload, workload.ranked_size, factor)
    is_by_first_calls = _is_remembered(workload, workload.ranked_size) and not is_of_a_suite
    return costs[0 if is_by_first_calls else -1] if costs else None


def changed_costs(record: ProblemResult, workload: WorkloadResult, factor: float) -> Iterator[Cost]:
    """Yield each measure that changed, from the largest size down."""
    for size in sorted({cell.size for cell in workload.cells}, reverse=True):
        costs = _times_at(record, workload, size, factor)
        steps = [cost for cost in costs if cost.has_changed]
        are_one_change = len({cost.words for cost in steps}) == 1 and not _is_remembered(workload, size)
        yield from steps[-1:] if are_one_change else steps
        if costs:
            before, after = costs[-1].timing.memory_before, costs[-1].timing.memory_after
            if has_more_memory(after, before, factor) or has_more_memory(before, after, factor):
                words = "more memory" if has_more_memory(after, before, factor) else "less memory"
                yield costs[-1]._replace(measure="memory", words=words)
    if workload is record.workloads[0] and (pair := _pair_in(record, record.start_ups, 1)):
        cost = _cost(record, "", (workload.name, workload.ranked_size), "start-up", pair, (None, None), factor)
        yield from [cost] if cost.has_changed else []


def _is_remembered(workload: WorkloadResult, size: int) -> bool:
    return any(cell.remembers for cell in workload.cells if cell.size == size)


def _times_at(record: ProblemResult, workload: WorkloadResult, size: int, factor: float) -> list[Cost]:
    """Return the times that both versions have at this size: of first calls, and then of repeated ones."""
    label = workload.name
    if record.size_name:
        label = f"{workload.name.rpartition(record.size_name)[0]}{record.size_name} {size:,}"
    first, repeated = (_pair_in(record, cells, size) for cells in (workload.cells, workload.repeated))
    memory = (first[0].memory, first[1].memory) if first else (None, None)
    pairs = filter(None, (first, repeated))
    return [_cost(record, label, (workload.name, size), measure_of(pair[0]), pair, memory, factor) for pair in pairs]


def _pair_in(record: ProblemResult, cells: list[Cell], size: int) -> tuple[Cell, Cell] | None:
    """Return the cells before and after the change, if both have a verified time."""
    timed = {cell.entrant: cell for cell in cells if cell.size == size and cell.status == "ok"}
    new, old = (timed.get(each.name) for each in record.entrants)
    return (old, new) if old and new else None


def _cost(
    record: ProblemResult,
    label: str,
    at: tuple[str, int],
    measure: Measure,
    pair: tuple[Cell, Cell],
    memory: tuple[int | None, int | None],
    factor: float,
) -> Cost:
    old, new = pair
    before, after = (seconds_beside(cell, old, [new]) for cell in pair)
    ratio = ratio_of(new, old)
    timing = Timing(before, after, clock_shown(new, [old]), ratio, *memory, was_busy(record))
    if abs(after - before) <= FLOORS[measure]:
        return Cost(label, at, measure, timing, "under the floor" if is_a_step(ratio, factor) else "no clear change")
    words = judge(ratio, factor)
    return Cost(label, at, measure, timing, words, words in FAILING or is_a_step(ratio, factor))
