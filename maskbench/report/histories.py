"""The report's section on history."""

from collections import defaultdict
from functools import partial

from maskbench.report import plots
from maskbench.report.document import Part, Plot, Row, Section, Table, Text
from maskbench.results import Change, History
from maskbench.text.wording import duration, number

_COMMITS_IN_TABLE = 6


def _times(ratio: float) -> str:
    return f"{number(ratio)} times slower" if ratio >= 1 else f"{number(1 / ratio)} times faster"


def change_text(change: Change) -> str:
    rerun = f"{_times(change.rerun_ratio)} in the rerun" if change.rerun_ratio else "not rerun"
    return f"{_times(change.ratio)} at {change.after[:7]} than at {change.before[:7]}; {rerun}"


def history_section(history: History) -> Section:
    changes = [
        Row([f"{s.problem} {s.variant} ({s.workload})", change_text(c), history.commits.get(c.after, "")])
        for s in history.series
        for c in s.changes
        if c.confirmed
    ]
    dismissed = sum(len(series.changes) for series in history.series) - len(changes)
    summary = (
        f"Confirmed changes: {len(changes)}. Steps that no interleaved rerun confirmed, left unmarked: {dismissed}."
    )
    parts = [Part("", [Text(summary), Table("Confirmed changes", ("variant", "change", "commit"), changes, True)])]
    groups = defaultdict(list)
    for series in history.series:
        if series.seconds:
            groups[series.problem, series.workload, (series.machine, series.environment)].append(series)
    # Numbered, since asv names a machine after its host.
    setups = sorted({setup for *_, setup in groups})
    for (problem, workload, setup), group in groups.items():
        title = f"{problem}, {workload}" + (f", set-up {setups.index(setup) + 1}" if len(setups) > 1 else "")
        timed = dict.fromkeys(commit for series in group for commit in series.seconds)
        commits = list({**{commit: None for commit in history.commits if commit in timed}, **timed})
        latest = commits[-_COMMITS_IN_TABLE:]
        rows = [Row([s.variant, *(duration(s.seconds[c]) if c in s.seconds else "-" for c in latest)]) for s in group]
        plot = Plot(
            f"history {title}",
            "Time relative to the variant's first commit here.",
            partial(plots.over_commits, commits, group),
        )
        table = Table(
            "Each variant is timed at its own size, so compare along rows only",
            ["variant", *(c[:7] for c in latest)],
            rows,
        )
        parts.append(Part(title, [plot, table]))
    return Section("History", parts)
