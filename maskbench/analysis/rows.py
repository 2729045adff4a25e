"""A run's measurements as flat rows, for scripts and data frames."""

from collections.abc import Iterator
from typing import Any

from maskbench.analysis.ranking import (
    Standing,
    clock_shown,
    fastest_first,
    of_repeated_calls,
    ratio_of,
    seconds_beside,
    standings,
)
from maskbench.results import Results

COLUMNS = (
    *("problem", "workload", "size", "name", "status", "seconds", "ratio", "low", "high", "memory"),
    *("clock", "repeated_seconds", "startup_seconds"),
)


def flat_rows(run: Results) -> Iterator[dict[str, Any]]:
    """Yield a row for each entrant at each size that it tried, fastest first. Everyone has a row at the ranked size."""
    for problem in run.problems:
        start_ups = {each.name: each.startup_seconds for each in problem.entrants if each.startup_seconds}
        for workload in problem.workloads:
            field, repeated = standings(problem, workload), standings(problem, of_repeated_calls(workload))
            for size in sorted({*(cell.size for cell in workload.cells), *(each.ranked_size for each in field)}):
                rows = [{**dict.fromkeys(COLUMNS), **row} for row in _rows_at(field, size)]
                again = {row["name"]: row.get("seconds") for row in _rows_at(repeated, size)}
                for row in (row for row in rows if row["name"] in start_ups):
                    row["repeated_seconds"], row["startup_seconds"] = again.get(row["name"]), start_ups[row["name"]]
                rows.sort(key=lambda row: (row["ratio"] is None, row["ratio"] or 0))
                yield from (
                    {
                        **row,
                        "problem": problem.name,
                        "workload": workload.name,
                        "size": size if problem.size_name else None,
                    }
                    for row in rows
                )


def _rows_at(field: list[Standing], size: int) -> Iterator[dict[str, Any]]:
    rankable = [timed for each in field if (timed := each.rankable_at(size))]
    fastest = next(iter(fastest_first(rankable)), None)
    for standing in field:
        name, cell = standing.entrant.name, standing.cells.get(size)
        if cell is None and size == standing.ranked_size:
            status = standing.stop.status if standing.stop else standing.entrant.check.verdict
            yield {"name": name, "status": "not_measured" if status == "ok" else status}
        elif cell:
            row = {"name": name, "status": cell.status, "seconds": cell.seconds if cell.samples else None}
            row["clock"] = clock_shown(cell, rankable if cell in rankable else []) if cell.samples else None
            if fastest and cell in rankable:
                ratio = ratio_of(cell, fastest)
                if cell.samples[0].is_pilot:  # earlier versions' rows keep the times that they had
                    row["seconds"] = seconds_beside(cell, fastest, rankable)
                row |= {"ratio": ratio.value, **({"low": ratio.low, "high": ratio.high} if ratio.low else {})}
            yield {**row, "memory": cell.memory}
