"""What the cells of one workload say about each entrant."""

from collections import defaultdict
from dataclasses import dataclass

from maskbench.analysis import statistics
from maskbench.analysis.statistics import Fit, Point, Ratio
from maskbench.results import Cell, EntrantResult, ProblemResult, WorkloadResult

_USEFUL_ROUNDS = 3


@dataclass
class Standing:
    entrant: EntrantResult
    cells: dict[int, Cell]  # by size, ascending
    headline: int

    @property
    def finished(self) -> list[Cell]:
        return [cell for cell in self.cells.values() if cell.status == "ok"]

    @property
    def points(self) -> list[Point]:
        return [(cell.size, cell.seconds) for cell in self.finished]

    @property
    def stop(self) -> Cell | None:
        """The cell that it failed, or else the first that could not be verified."""
        stops = [cell for cell in self.cells.values() if cell.status != "ok"]
        return next((cell for cell in stops if cell.status != "unverified"), stops[0] if stops else None)

    @property
    def ranked(self) -> Cell | None:
        """Its time at the headline size. One that went wrong at any size has none."""
        went_wrong = self.stop is not None and self.stop.is_fault
        return None if went_wrong else self.timed(self.headline)

    @property
    def timed_out(self) -> Cell | None:
        """The time-out that kept it from the headline size."""
        return self.stop if self.stop and self.stop.status == "timeout" and self.stop.size <= self.headline else None

    def timed(self, size: int) -> Cell | None:
        cell = self.cells.get(size)
        return cell if cell and cell.status == "ok" else None


def standings(problem: ProblemResult, workload: WorkloadResult) -> list[Standing]:
    """Fastest first; then those that timed out, the furthest first; then the rest."""
    cells: dict[str, dict[int, Cell]] = defaultdict(dict)
    for cell in sorted(workload.cells, key=lambda cell: cell.size):
        cells[cell.entrant][cell.size] = cell
    # An interrupted run is ranked at the largest size that it got to.
    headline = min(workload.headline, max((cell.size for cell in workload.cells), default=workload.headline))

    def place(standing: Standing) -> tuple[float, ...]:
        if standing.ranked:
            return 0, standing.ranked.seconds
        if standing.timed_out:
            return 1, -standing.timed_out.size, *(cell.seconds for cell in standing.finished[-1:])
        return 2, -len(standing.finished)

    return sorted((Standing(entrant, cells[entrant.name], headline) for entrant in problem.entrants), key=place)


def compare(subject: Standing, baseline: Standing) -> tuple[int, Ratio] | None:
    """The ratio of their times at the largest size, up to the headline, that both finished."""
    pairs = [(a, b) for a in subject.finished if a.size <= subject.headline and (b := baseline.timed(a.size))]
    if not pairs:
        return None

    def worth(pair: tuple[Cell, Cell]) -> tuple[bool, int]:
        """Below the headline size, one with enough rounds for a useful interval is better than a larger one."""
        size = pair[0].size
        return size == subject.headline or min(len(cell.samples) for cell in pair) >= _USEFUL_ROUNDS, size

    cell, other = max(pairs, key=worth)
    return cell.size, statistics.ratio(cell.rounds, other.rounds)


def growth(problem: ProblemResult, standing: Standing) -> Fit | None:
    """In the form that its stated complexity has."""
    points, stated = statistics.above_overhead(standing.points), standing.entrant.time
    if not stated:
        return statistics.best_fit(points, problem.growth)
    exponential = problem.growth == "exponential" or "^n" in stated or "!" in stated
    return statistics.fit(points, "exponential" if exponential else "power")
