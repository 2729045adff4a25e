"""The ranking of one workload, and the summary of all."""

import math
from collections.abc import Iterator

from maskbench.analysis.ranking import Standing, compare, standings, was_busy
from maskbench.report.document import Row, Table
from maskbench.results import REACH_SECONDS, Cell, ProblemResult, Results, WorkloadResult
from maskbench.text.wording import duration, format_bytes, number

MOST_BASELINES = 24
SMALLEST_MEMORY = 1 << 18  # the system counts resident pages in batches of about this size
CLOCK_NAMES = {"cpu": "CPU", "wall": "wall"}
_ENDINGS = {
    "out_of_range": "out of range",
    "memory": "runs out of memory",
    "crash": "crashes",
    "wrong": "wrong",
    "unverified": "unverified",
}


def memory_text(cell: Cell) -> str:
    if cell.memory is None:
        return "not measured"
    return format_bytes(cell.memory) if cell.memory >= SMALLEST_MEMORY else f"< {format_bytes(SMALLEST_MEMORY)}"


def ratio_text(standing: Standing, baseline: Standing, limit: float) -> str:
    """Only on work that both did. Where that is a smaller size than the headline, it says so."""

    def where(size: int) -> str:
        return "" if size == standing.headline else f" at {size:,}"

    if not (standing.ranked or standing.timed_out):
        return "not ranked"
    if standing is baseline:
        return "1×"
    if (stop := standing.timed_out) and stop.status == "timeout" and (other := baseline.timed(stop.size)):
        # Only its slowest call is known to be over the limit, so that is held against the other's slowest.
        return f"more than {number(limit / other.slowest)}×{where(stop.size)}"
    if not (compared := compare(standing, baseline)):
        return "no size in common"
    size, ratio = compared
    return ratio.describe() + where(size)


def time_text(standing: Standing, limit: float) -> str:
    if standing.ranked:
        return duration(standing.ranked.seconds)
    if standing.timed_out:
        return f"more than {limit:g} s" if standing.timed_out.status == "timeout" else "not tried"
    if (cell := standing.cells.get(standing.headline)) and cell.status == "unverified" and cell.samples:
        return f"{duration(cell.seconds)}, unverified"
    if stop := standing.stop:
        return f"{_ENDINGS.get(stop.status, stop.status)} at {stop.size:,}"
    return standing.entrant.check.verdict if standing.entrant.check.verdict != "ok" else "not measured"


def reach_text(standing: Standing) -> str:
    within = [cell for cell in standing.finished if cell.slowest <= REACH_SECONDS]
    if not within:
        return "none"
    size, stop = within[-1].size, standing.stop
    if within[-1] is not standing.finished[-1] or (stop and stop.status == "timeout"):
        return f"{size:,}"
    return (
        f"{size:,}, then {_ENDINGS.get(stop.status, 'fails')}"
        if stop and stop.status != "unverified"
        else f"at least {size:,}"
    )


def _note(standing: Standing, above: Standing | None) -> str:
    notes = [] if standing.entrant.own else ["yours"]
    if stop := standing.timed_out:
        notes.append(f"timeout at {stop.size:,}" if stop.status == "timeout" else f"at {stop.size:,} {stop.message}")
    elif not standing.ranked and standing.stop and standing.stop.status == "unverified":
        notes.append("nothing could verify its answers")
    elif not standing.ranked and standing.stop and standing.stop.status == "out_of_range" and not standing.entrant.own:
        notes.append(standing.stop.message.partition("\n")[0][:100])
    elif standing.ranked and standing.entrant.check.is_fault:
        notes.append(f"{standing.entrant.check.verdict} in the check")
    if standing.ranked and above and (compared := compare(standing, above)) and compared[1].call != "slower":
        notes.append(f"too close to call with {above.entrant.name}")
    return "; ".join(notes)


def baselines(problem: ProblemResult) -> list[int]:
    """The entrants that the reader may compare with: users' own first. Bounded, since each costs a whole column."""
    timed = {cell.entrant for workload in problem.workloads for cell in workload.cells if cell.status == "ok"}
    indices = [index for index, entrant in enumerate(problem.entrants) if entrant.name in timed]
    return sorted(indices, key=lambda index: problem.entrants[index].own)[:MOST_BASELINES]


def ranking_table(run: Results, problem: ProblemResult, workload: WorkloadResult) -> Table:
    field, limit = standings(problem, workload), run.settings.limit
    index_of = {entrant.name: index for index, entrant in enumerate(problem.entrants)}
    by_index = {index_of[each.entrant.name]: each for each in field}
    offered = baselines(problem)
    fastest = field[0].ranked.seconds if field and field[0].ranked else limit / 10
    rows = []
    for place, each in enumerate(field):
        entrant = each.entrant
        threads = f"up to {entrant.threads}" if entrant.threads > 1 else "1"
        cells = [entrant.name, ratio_text(each, field[0], limit), time_text(each, limit)]
        cells += [CLOCK_NAMES[each.ranked.clock] if each.ranked else "-"]
        cells += [memory_text(each.ranked) if each.ranked else "-", entrant.backend, threads]
        cells += [*([reach_text(each)] if run.settings.full else []), _note(each, field[place - 1] if place else None)]
        seconds = each.ranked.seconds if each.ranked else limit if each.timed_out else None
        bar = (
            None
            if seconds is None
            else min(1, math.log(2 * seconds / fastest) / math.log(2 * max(limit, fastest) / fastest))
        )
        others = {index: ratio_text(each, by_index[index], limit) for index in offered}
        rows.append(Row(cells, not entrant.own, index_of[entrant.name], entrant.backend, bar, others))
    columns = ["variant", "ratio (95% interval)", "time", "clock", "memory", "backend", "threads"]
    caption = f"{workload.name}, at {problem.size_name} {field[0].headline if field else workload.headline:,}"
    if workload.judged_up_to is not None and any(
        workload.judged_up_to < c.size <= workload.headline for c in workload.cells
    ):
        caption += ", which is past the judge's limits"
    return Table(caption, [*columns, *(["reach"] if run.settings.full else []), "note"], rows)


def clock_notes(problem: ProblemResult) -> Iterator[str]:
    ranked = [each.ranked for workload in problem.workloads for each in standings(problem, workload) if each.ranked]
    by_wall = list(dict.fromkeys(cell.entrant for cell in ranked if cell.clock == "wall"))
    if by_wall and any(cell.clock == "cpu" for cell in ranked):
        yield (
            f"Timed by the wall clock, for using threads or waiting: {', '.join(by_wall)}. "
            "A ratio with one of these uses wall time on both sides."
        )
    if was_busy(problem):
        trusted = (
            "Do not rely on what is timed by the wall clock here." if by_wall else "These rankings use CPU time alone."
        )
        yield f"The machine was too busy for wall times to be trusted. {trusted}"


def summary_rows(run: Results) -> Iterator[Row]:
    for problem in run.problems:
        for workload in problem.workloads:
            field = standings(problem, workload)
            ranked = [each for each in field if each.ranked]
            if not ranked:
                continue
            best, limit = ranked[0], run.settings.limit
            level = [each for each in ranked[1:] if (c := compare(each, best)) and c[1].call != "slower"]
            use = f"{best.entrant.name}, {time_text(best, limit)}"
            use += f" (too close to call with {', '.join(each.entrant.name for each in level)})" if level else ""
            plain = next((each for each in ranked if each.entrant.backend == "python"), None)
            late = [each.entrant.name for each in field if each.timed_out]
            job = f"{problem.title}: {workload.name}, {problem.size_name} {best.headline:,}"
            yield Row([job, use, _cost(plain, best), _cost(ranked[-1], best), ", ".join(late) or "none"])
            for each in field:
                if not each.entrant.own:
                    place = f"place {ranked.index(each) + 1} of {len(field)}, " if each.ranked else ""
                    yours = f"{place}{time_text(each, limit)}, {ratio_text(each, best, limit)}"
                    yield Row([f"Yours: {each.entrant.name}", yours, "-", "-", "-"], marked=True)


def _cost(standing: Standing | None, best: Standing) -> str:
    compared = compare(standing, best) if standing else None
    return f"{standing.entrant.name}, {number(compared[1].value)}×" if standing and compared else "none finished"


def side_by_side(runs: list[Results]) -> Iterator[Table]:
    """Each run's own times and ratios. No figure mixes two runs."""
    jobs: dict[str, dict[str, list[str]]] = {}
    for column, run in enumerate(runs):
        for problem in run.problems:
            for workload in problem.workloads:
                table = ranking_table(run, problem, workload)
                rows = jobs.setdefault(f"{problem.title}: {table.caption}", {})
                for name, ratio, time, *_ in (row.cells for row in table.rows):
                    rows.setdefault(name, ["not entered"] * len(runs))[column] = f"{time}; {ratio}"
    columns = ["variant", *(f"Run {number}: {run.machine.processor}" for number, run in enumerate(runs, 1))]
    for caption, rows in jobs.items():
        yield Table(caption, columns, [Row([name, *cells]) for name, cells in rows.items()])
