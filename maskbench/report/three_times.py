"""What a ranking says of the two times that it is not by: repeated calls, and start-up."""

from itertools import combinations

from maskbench.analysis.ranking import of_repeated_calls, ratio_of, seconds_beside, standings
from maskbench.results import Cell, ProblemResult, WorkloadResult
from maskbench.text.wording import duration

# Start-up is timed once, so it is shown only where it differs by far more than one timing can be out.
_START_UP_TIMES, _START_UP_SECONDS = 3, 0.05


def repeated_times(problem: ProblemResult, workload: WorkloadResult, size: int) -> dict[str, str]:
    """Return each entrant's time for a repeated call at this size, or nothing if those were not timed apart."""
    cells = _repeated_cells(problem, workload, size)
    return {cell.entrant: duration(seconds_beside(cell, cells[0], cells)) for cell in cells}


def _repeated_cells(problem: ProblemResult, workload: WorkloadResult, size: int) -> list[Cell]:
    """Return the cells of repeated calls, the fastest first."""
    if not any(cell.size == size for cell in workload.repeated):
        return []
    return [each.ranked for each in standings(problem, of_repeated_calls(workload), size) if each.ranked]


def start_up_times(problem: ProblemResult) -> dict[str, str]:
    """Return each function's start-up, or nothing if they are all much the same."""
    times = {each.name: each.startup_seconds for each in problem.entrants if each.startup_seconds}
    if not times or max(times.values()) < _START_UP_TIMES * min(times.values()) + _START_UP_SECONDS:
        return {}
    return {name: duration(seconds) for name, seconds in times.items()}


def reversal_note(problem: ProblemResult, workload: WorkloadResult) -> str:
    """Return a sentence on the highest pair that repeated calls put the other way round, if there is one."""
    field = [each for each in standings(problem, workload) if each.ranked]
    again = {cell.entrant: cell for cell in _repeated_cells(problem, workload, workload.ranked_size)}
    for above, below in combinations((each.entrant.name for each in field if each.entrant.name in again), 2):
        if (ratio := ratio_of(again[below], again[above])).call == "faster":
            then = f"{below} is then {ratio.as_found()} than {above}"
            where = f" on {workload.name}" if len(problem.workloads) > 1 else ""
            return f"The ranking{where} is by first calls. Repeated ones would reverse it: {then}."
    return ""
