"""What the cells of one workload say about each entrant."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import get_args

from msgspec.structs import replace

from maskbench.analysis import statistics
from maskbench.analysis.statistics import Fit, Point, Ratio
from maskbench.results import Cell, Clock, EntrantResult, FalseTime, ProblemResult, Sample, WorkloadResult

_MOST_SETS_WITH_THE_PILOT = 3  # everyone gets these, whatever it showed
_FEWEST_SETS_TO_TRIM = 5
BUSY_LOAD = 0.25
_BUSY_SLOWDOWN = 1.15


@dataclass
class Standing:
    entrant: EntrantResult
    cells: dict[int, Cell]  # by size, ascending
    ranked_size: int

    @property
    def finished(self) -> list[Cell]:
        return [cell for cell in self.cells.values() if cell.status == "ok"]

    @property
    def points(self) -> list[Point]:
        return [(cell.size, cell.seconds) for cell in self.finished]

    @property
    def stop(self) -> Cell | None:
        """Return the cell that it failed, or else the first that could not be verified."""
        stops = [cell for cell in self.cells.values() if cell.status != "ok"]
        return next((cell for cell in stops if cell.status != "unverified"), stops[0] if stops else None)

    @property
    def ranked(self) -> Cell | None:
        return self.rankable_at(self.ranked_size)

    @property
    def unverified(self) -> Cell | None:
        """Return its time at the ranked size, if nothing could verify its answers there."""
        cell = self.cells.get(self.ranked_size)
        return cell if cell and cell.status == "unverified" and cell.samples else None

    def rankable_at(self, size: int) -> Cell | None:
        """Return its cell at this size.

        One that went wrong at any size has none, unless it was only too slow for a larger size.
        """
        stop = self.stop
        went_wrong = stop is not None and stop.fault and not (stop.status == "timeout" and stop.size > size)
        return None if went_wrong else self.timed(size)

    @property
    def timed_out(self) -> Cell | None:
        """Return the time-out, real or projected, that kept it from the ranked size."""
        stop = self.stop
        return stop if stop and stop.status in ("timeout", "too_slow") and stop.size <= self.ranked_size else None

    @property
    def withheld(self) -> Cell | None:
        """Return a cell whose time was withheld, since it would have been false."""
        return next((cell for cell in self.cells.values() if cell.status in get_args(FalseTime)), None)

    @property
    def is_plain_python(self) -> bool:
        """Return whether it is a variant that uses no library. Of a user's own code, that is not known."""
        return self.entrant.own and self.entrant.backend == "python" and not self.entrant.requires

    def timed(self, size: int) -> Cell | None:
        cell = self.cells.get(size)
        return cell if cell and cell.status == "ok" else None


def fastest_first(cells: Iterable[Cell]) -> list[Cell]:
    """Sort the cells by their ratios to the fastest, as a table shows them.

    Near neighbours' own times can lie the other way round.
    """
    in_order = _by_their_own_times(cells)
    if not in_order:
        return []
    by_ratio = sorted(in_order, key=partial(_times_as_long, in_order[0]))
    if by_ratio[0] is in_order[0]:
        return by_ratio
    return sorted(by_ratio, key=partial(_times_as_long, by_ratio[0]))  # since another has come first


def _times_as_long(baseline: Cell, cell: Cell) -> float:
    return 1 if cell is baseline else ratio_of(cell, baseline).value


def _by_their_own_times(cells: Iterable[Cell]) -> list[Cell]:
    """Sort the cells by time.

    Those that are timed by the wall clock are placed among the others by the others' wall time.
    """
    in_order = sorted(cells, key=lambda cell: cell.seconds)
    by_clock = ([cell for cell in in_order if cell.clock == clock] for clock in ("cpu", "wall"))
    return list(heapq.merge(*by_clock, key=lambda cell: cell.seconds_by("wall")))


def shared_clock(cell: Cell, other: Cell) -> Clock:
    return "cpu" if cell.clock == other.clock == "cpu" else "wall"


def ratio_from(cell: Cell, ratios: list[list[float]]) -> Ratio:
    """Return one ratio with its interval. `ratios` are by set and then by round, and rest on this cell's samples."""
    return statistics.ratio_over_sets(ratios) if cell.samples[0].cpu else statistics.ratio_over_rounds(ratios[0])


def ratio_of(cell: Cell, other: Cell) -> Ratio:
    """Return the ratio of two cells' times, by one clock and over the rounds that they ran side by side."""
    clock = shared_clock(cell, other)
    ours, theirs = cell.seconds_by(clock), other.seconds_by(clock)
    # The sums differ a little with which comes first, and a pair must get one ruling wherever it is shown.
    if ours < theirs:
        return _slower_over_quicker(other, cell, clock, theirs / ours).inverse
    return _slower_over_quicker(cell, other, clock, ours / theirs)


def _slower_over_quicker(cell: Cell, other: Cell, clock: Clock, quotient: float) -> Ratio:
    """Return the ratio with its interval. `quotient` is that of the two cells' typical times."""
    theirs = {sample.set: sample.rounds(clock) for sample in other.samples}
    shared = [sample for sample in cell.samples if sample.set in theirs]
    if len(shared) > _MOST_SETS_WITH_THE_PILOT and shared[0].is_pilot:
        del shared[0]
        if len(shared) >= _FEWEST_SETS_TO_TRIM:
            return _trimmed_ratio(shared, {sample.set: sample for sample in other.samples}, clock)
    ratios = [_paired(sample.rounds(clock), theirs[sample.set]) for sample in shared]
    found = ratio_from(cell, ratios or [[quotient]])
    # A few sets pair too little to be worth a ratio that differs from the two times. Earlier versions' ratios stand.
    return found.moved_to(quotient) if cell.samples[0].is_pilot else found


def _trimmed_ratio(ours: list[Sample], theirs: dict[int, Sample], clock: Clock) -> Ratio:
    ratios, times = [], []
    for index in range(len(ours[0].wall[0])):
        pairs = [
            [[calls[index] for calls in each.times(clock)] for each in (sample, theirs[sample.set])] for sample in ours
        ]
        ratios.append([median(_paired(*pair)) for pair in pairs])
        times.append(median(median(their_calls) for _, their_calls in pairs))
    return statistics.trimmed_ratio(ratios, [each / sum(times) for each in times])


def seconds_beside(cell: Cell, baseline: Cell, others: Iterable[Cell]) -> float:
    """Return a cell's time as a table shows it, which is the baseline's times their ratio.

    The machine's speed drifts, and entrants are timed in different sets, so their own typical times would not agree
    with the ratios. Where any entrant in the table is timed by the wall clock, all the times are by that.
    """
    return baseline.seconds_by(_clock_of_all([baseline, *others])) * ratio_of(cell, baseline).value


def _clock_of_all(cells: Iterable[Cell]) -> Clock:
    return "wall" if any(each.clock == "wall" for each in cells) else "cpu"


def clock_shown(cell: Cell, others: Iterable[Cell]) -> Clock:
    """Return the clock that a cell's time in a table came from."""
    return "wall" if cell.is_by_wall_alone else _clock_of_all([cell, *others])


def of_repeated_calls(workload: WorkloadResult) -> WorkloadResult:
    """Return the workload with the cells of repeated calls, at the sizes where those were timed apart."""
    apart = {(cell.entrant, cell.size): cell for cell in workload.repeated}
    sizes = {cell.size for cell in workload.repeated}
    kept = (cell for cell in workload.cells if cell.size not in sizes or cell.status not in ("ok", "unverified"))
    return replace(workload, cells=list((apart | {(cell.entrant, cell.size): cell for cell in kept}).values()))


def _paired(times: list[float], others: list[float]) -> list[float]:
    if min(len(times), len(others)) == 1:  # a slow entrant's one round lasts as long as all of a quick one's
        return [median(times) / median(others)]
    return [a / b for a, b in zip(times, others, strict=False)]


def standings(problem: ProblemResult, workload: WorkloadResult, size: int | None = None) -> list[Standing]:
    """Return the ranked entrants from the fastest, then the unverified, then those that timed out, then the rest."""
    cells: dict[str, dict[int, Cell]] = defaultdict(dict)
    for cell in sorted(workload.cells, key=lambda cell: cell.size):
        cells[cell.entrant][cell.size] = cell
    # An interrupted run is ranked at the largest size that it got to.
    ranked_size = size or min(
        workload.ranked_size, max((cell.size for cell in workload.cells), default=workload.ranked_size)
    )
    field = [Standing(entrant, cells[entrant.name], ranked_size) for entrant in problem.entrants]
    ranks = [cell.entrant for cell in fastest_first(each.ranked for each in field if each.ranked)]

    def place(standing: Standing) -> tuple[float, ...]:
        if standing.ranked:
            return 0, ranks.index(standing.entrant.name)
        if standing.unverified:
            return 1, standing.unverified.seconds
        if standing.timed_out:
            return 2, -standing.timed_out.size, *(cell.seconds for cell in standing.finished[-1:])
        return 3, -len(standing.finished)

    return sorted(field, key=place)


def times_at(field: list[Standing], size: int) -> dict[str, float]:
    """Return each entrant's time at this size by its name. Every table, plot and sentence shows this one."""
    cells = [cell for each in field if (cell := each.timed(size))]
    ranked = fastest_first(filter(None, (each.rankable_at(size) for each in field))) or fastest_first(cells)
    return {cell.entrant: seconds_beside(cell, ranked[0], ranked) for cell in cells}


def times_by_size(field: list[Standing]) -> dict[int, dict[str, float]]:
    return {size: times_at(field, size) for size in sorted({cell.size for each in field for cell in each.finished})}


def compare(subject: Standing, baseline: Standing) -> tuple[int, Ratio] | None:
    """Return the ratio of their times at the largest size, up to the ranked one, that both finished."""
    pairs = [(a, b) for a in subject.finished if a.size <= subject.ranked_size and (b := baseline.timed(a.size))]
    # Below the ranked size, one that has an interval is better than a larger one.
    ratios = [(cell.size, ratio_of(cell, other)) for cell, other in pairs]
    return max(ratios, key=lambda pair: (pair[0] == subject.ranked_size or pair[1].low > 0, pair[0]), default=None)


def was_busy(problem: ProblemResult) -> bool:
    """Return whether other processes took so much that its wall times cannot be trusted."""
    cells = [cell for workload in problem.workloads for cell in workload.cells if cell.clock == "cpu" and cell.samples]
    wall, cpu = (sum(cell.seconds_by(clock) for cell in cells) for clock in ("wall", "cpu"))
    return (problem.others_load or 0) > BUSY_LOAD or wall > _BUSY_SLOWDOWN * cpu


def growth(problem: ProblemResult, standing: Standing) -> Fit | None:
    """Fit the entrant's times by size, in the form that its stated complexity has."""
    points, stated = statistics.above_overhead(standing.points), standing.entrant.time
    if not stated:
        return statistics.best_fit(points, problem.growth)
    exponential = problem.growth == "exponential" or "^n" in stated or "!" in stated
    return statistics.fit(points, "exponential" if exponential else "power")
