"""The ranking of one workload, and of several runs side by side."""

import math
from collections import Counter
from collections.abc import Iterator

from maskbench.analysis.ranking import (
    Standing,
    clock_shown,
    compare,
    ratio_of,
    standings,
    times_at,
    times_by_size,
    was_busy,
)
from maskbench.report.document import Row, Table
from maskbench.report.three_times import repeated_times, start_up_times
from maskbench.results import REACH_SECONDS, Cell, Clock, ProblemResult, Results, WorkloadResult
from maskbench.text.wording import duration, format_bytes, number

MOST_BASELINES = 24
_MOST_ROWS_FOR_BASELINES = 2400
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


def ratio_and_time(standing: Standing, baseline: Standing, times: dict[str, float], limit: float) -> tuple[str, str]:
    """Return both at the size that `times` are for. An entrant that stopped short of that has neither."""
    if standing.ranked and baseline.ranked:
        cell, other = standing.ranked, baseline.ranked
        return "1×" if cell is other else ratio_of(cell, other).in_words(), duration(times[cell.entrant])
    if not (stop := standing.timed_out):
        return "not ranked", time_text(standing, limit)
    if stop.status != "timeout" or stop.size < standing.ranked_size:
        return "no ratio", "not reached"
    # Only its slowest call is known to be over the limit, so that is held against the other's slowest.
    ratio = f"more than {number(limit / baseline.ranked.slowest)}× slower" if baseline.ranked else "no ratio"
    return ratio, time_text(standing, limit)


def shortfall_text(standing: Standing, limit: float) -> str:
    """Say what kept the entrant from the ranked size, if that was time."""
    if not (stop := standing.timed_out):
        return ""
    if stop.status == "timeout":
        return f"timeout at {stop.size:,}: more than {limit:g} s"
    return f"at {stop.size:,} {stop.message}"


def time_text(standing: Standing, limit: float) -> str:
    if standing.ranked:
        return duration(standing.ranked.seconds)
    if standing.timed_out:
        return f"more than {limit:g} s" if standing.timed_out.status == "timeout" else "not tried"
    if standing.withheld:
        return standing.withheld.status
    if standing.unverified:
        return f"{duration(standing.unverified.seconds)}, unverified"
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


def _note(standing: Standing, above: Standing | None, limit: float, is_among_ours: bool) -> str:
    notes = ["yours"] if is_among_ours and not standing.entrant.own else []
    notes += ["not checked"] if standing.entrant.check.verdict == "not_checked" else []
    notes += ["changes its input"] if standing.entrant.changes_input else []
    if standing.timed_out:
        notes.append(shortfall_text(standing, limit))
    elif standing.withheld:
        notes.append(standing.withheld.message)
    elif not standing.ranked and standing.stop and standing.stop.status == "unverified":
        notes.append("nothing could verify its answers")
    elif not standing.ranked and standing.stop and standing.stop.status == "out_of_range" and not standing.entrant.own:
        notes.append(standing.stop.message.partition("\n")[0][:100])
    elif standing.ranked and standing.entrant.check.is_fault:
        notes.append(f"{standing.entrant.check.verdict} in the check")
    if standing.ranked and above and (compared := compare(standing, above)) and compared[1].call != "slower":
        notes.append(f"against {above.entrant.name} it is {compared[1].as_found()}")
    return "; ".join(notes)


def baselines(problem: ProblemResult) -> list[str]:
    """Return the entrants that the reader may compare with, users' own first.

    They are few, since each costs a table.
    """
    timed = {cell.entrant for workload in problem.workloads for cell in workload.cells if cell.status == "ok"}
    names = [each.name for each in sorted(problem.entrants, key=lambda each: each.own) if each.name in timed]
    return names[: min(MOST_BASELINES, _MOST_ROWS_FOR_BASELINES // max(1, len(problem.entrants)))]


def ranking_table(run: Results, problem: ProblemResult, workload: WorkloadResult, against: str | None = None) -> Table:
    """Against the fastest, or the one named. If that one fell short, the whole table is for a size that it finished."""
    field, limit = standings(problem, workload), run.settings.limit
    chosen = next((each for each in field if each.entrant.name == against), None)
    why = ""
    if chosen and not chosen.ranked:
        if sizes := [cell.size for cell in chosen.finished if cell.size < chosen.ranked_size and chosen.timed_out]:
            field, why = standings(problem, workload, sizes[-1]), f", the largest that {against} finished"
        else:
            against, why = None, f", against the fastest, since {against} has no time here"
    baseline = next((each for each in field if each.entrant.name == against), field[0] if field else None)
    bars = _bars([each.ranked.seconds if each.ranked else None for each in field])
    ranked = [each.ranked for each in field if each.ranked]
    repeated = repeated_times(problem, workload, field[0].ranked_size) if field else {}
    start_ups, times = start_up_times(problem), times_at(field, field[0].ranked_size) if field else {}
    rows, has_ours = [], any(each.own for each in problem.entrants)
    for place, each in enumerate(field):
        assert baseline
        entrant = each.entrant
        cells = [entrant.name, *ratio_and_time(each, baseline, times, limit)]
        cells += [repeated.get(entrant.name, "-"), start_ups.get(entrant.name, "-")]
        cells += (
            [CLOCK_NAMES[clock_shown(each.ranked, ranked)], memory_text(each.ranked)] if each.ranked else ["-", "-"]
        )
        cells += [entrant.requires or entrant.backend, f"up to {entrant.threads}" if entrant.threads > 1 else "1"]
        above, plain_note = field[place - 1] if place else None, _note(each, None, limit, has_ours)
        cells += [reach_text(each), _note(each, above, limit, has_ours)]
        without = (above.entrant.name, plain_note) if above and cells[-1] != plain_note else None
        rows.append(Row(cells, has_ours and not entrant.own, [entrant.name], bars[place], without))
    columns = [
        name_column(problem),
        "ratio (95% interval)",
        "first call" if repeated else "time",
        "repeated",
        "start-up",
        "clock",
        "memory",
        "backend",
        "threads",
        "reach",
        "note",
    ]
    # Nobody knows what runs a user's function, or on how many threads.
    is_shown = {
        "backend": has_ours or any(each.check.form for each in problem.entrants),
        "threads": has_ours,
        "repeated": bool(repeated),
        "start-up": bool(start_ups),
        "reach": run.settings.full,
    }
    kept = [place for place, column in enumerate(columns) if is_shown.get(column, True)]
    for row in rows:
        row.cells = [row.cells[place] for place in kept]
    size = field[0].ranked_size if field else workload.ranked_size
    caption = f"{problem.caption(workload, size)}{why}"
    if workload.judged_up_to is not None and any(workload.judged_up_to < c.size <= size for c in workload.cells):
        caption += ", which is past the judge's limits"
    return Table(
        caption, [columns[place] for place in kept], rows, size=size, baseline=baseline.entrant.name if baseline else ""
    )


def name_column(problem: ProblemResult) -> str:
    return "variant" if any(each.own for each in problem.entrants) else "name"


def slow_table(problem: ProblemResult, workload: WorkloadResult, against: str | None = None) -> Table:
    """Return those too slow for the ranked size, at one smaller size, against the fastest or the one named."""
    field = standings(problem, workload)
    slow = [each for each in field if each.timed_out and each.finished]
    sizes = [cell.size for cell in slow[0].finished] if slow else []
    shared = [size for size in sizes if all(each.rankable_at(size) for each in slow)]
    if not shared:
        return Table("", (), [])
    # One that was timed again has intervals, which is worth more than a larger size.
    size = max(shared, key=lambda size: (all(len(each.cells[size].samples) > 1 for each in slow), size))
    there, names = standings(problem, workload, size), {each.entrant.name for each in slow}
    against = against or field[0].entrant.name
    baseline = next((each for each in there if each.entrant.name == against and each.ranked), there[0])
    times, name = times_at(there, size), baseline.entrant.name
    rows = [
        Row([each.entrant.name, *ratio_and_time(each, baseline, times, 0)], entrants=[each.entrant.name])
        for each in there
        if each.entrant.name in names
    ]
    caption = (
        f"Too slow for {field[0].ranked_size:,}, and compared with {name} at {problem.size_name} = {size:,} instead"
    )
    columns = (name_column(problem), "ratio (95% interval)", "time")
    return Table(caption, columns, rows if names != {name} else [], baseline=name)


def times_table(problem: ProblemResult, field: list[Standing]) -> Table:
    """Return the times that the plot draws, for a reader who cannot point at them."""
    times = times_by_size(field)
    rows = []
    for each in (each for each in field if each.finished):
        name = each.entrant.name
        cells = (duration(there[name]) if name in there else "" for there in times.values())
        rows.append(Row([name, *cells], entrants=[name]))
    columns = [name_column(problem), *(f"{size:,}" for size in times)]
    return Table(f"One call, by {problem.size_name}", columns, rows if len(times) > 1 else [], is_wide=True)


def _bars(times: list[float | None]) -> list[float | None]:
    """Return each bar's length, on a logarithmic scale that starts at half the shortest time."""
    known = [each for each in times if each]
    return [math.log(2 * each / min(known)) / math.log(2 * max(known) / min(known)) if each else None for each in times]


def clock_notes(problem: ProblemResult) -> list[str]:
    return [note for note in (mixed_clocks_note(problem), busy_warning(problem)) if note]


def _by_clock(problem: ProblemResult, clock: Clock) -> list[str]:
    ranked = [each.ranked for workload in problem.workloads for each in standings(problem, workload) if each.ranked]
    return list(dict.fromkeys(cell.entrant for cell in ranked if cell.clock == clock))


def mixed_clocks_note(problem: ProblemResult) -> str:
    if (by_wall := _by_clock(problem, "wall")) and _by_clock(problem, "cpu"):
        return (
            f"Timed by the wall clock, for using threads or waiting: {', '.join(by_wall)}. "
            "A ratio with one of these uses wall time on both sides, and the table's times are wall times."
        )
    return ""


def busy_warning(problem: ProblemResult) -> str:
    if not was_busy(problem):
        return ""
    by_wall = ", ".join(_by_clock(problem, "wall"))
    unharmed = "Nothing that is ranked here uses threads or waits, so the rankings hold."
    trusted = f"Do not rely on the times or ratios of {by_wall}." if by_wall else unharmed
    return f"The machine was too busy for wall times to be trusted. {trusted}"


def side_by_side(runs: list[Results]) -> Iterator[Table]:
    """Yield each run's own times and ratios, for the jobs that several did. No figure mixes two runs."""
    jobs: dict[str, dict[str, list[str]]] = {}
    times_run = Counter[str]()
    for column, run in enumerate(runs):
        for problem in run.problems:
            for workload in problem.workloads:
                table = ranking_table(run, problem, workload)
                job = f"{problem.title}: {table.caption}"
                rows = jobs.setdefault(job, {})
                times_run[job] += 1
                for name, ratio, time, *_ in (row.cells for row in table.rows):
                    rows.setdefault(name, ["not entered"] * len(runs))[column] = f"{time}; {ratio}"
    names = (f"Run {number}: {run.machine.processor}, {run.started}" for number, run in enumerate(runs, 1))
    columns = ["variant", *names]
    for job, rows in jobs.items():
        if times_run[job] > 1:
            yield Table(job, columns, [Row([name, *cells]) for name, cells in rows.items()])
