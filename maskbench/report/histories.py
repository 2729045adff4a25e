"""The report's section on history."""

from collections import defaultdict

from maskbench.report import charts
from maskbench.report.document import OneOrAll, Row, Section, Table, Text, part
from maskbench.results import Change, History, Series
from maskbench.results.profiles import AddedCost
from maskbench.text.wording import duration, number

_COMMITS_IN_TABLE = 6
_HOW_TO_READ = (
    "Each line is one program's time, relative to its first commit here. A ring marks a confirmed step, which showed "
    "when the two commits were timed side by side. Its cause may be any commit between those two. Any other "
    "movement may be noise. Each is timed at its own size, and perhaps on another machine than a race in this report, "
    "so compare it only with its own past."
)


def _times(ratio: float) -> str:
    return f"{number(ratio)} times slower" if ratio >= 1 else f"{number(1 / ratio)} times faster"


def change_text(change: Change) -> str:
    rerun = f"{_times(change.rerun_ratio)} in the rerun" if change.rerun_ratio else "raced side by side"
    return f"{_times(change.ratio)} at {change.after[:7]} than at {change.before[:7]}; {rerun}"


def line_text(line: AddedCost) -> str:
    details = filter(None, ("changed" if line.is_changed else "not changed", line.cause))
    return f"{line.share:.0%} of that is at {line.file}:{line.number} ({'; '.join(details)}): {line.text}"


def history_section(history: History) -> Section:
    changes = [
        Row(
            [
                s.label,
                ". ".join([change_text(c), *map(line_text, c.lines[:1])]),
                history.commits.get(c.after, ""),
            ]
        )
        for s in history.series
        for c in s.changes
        if c.confirmed
    ]
    dismissed = sum(len(series.changes) for series in history.series) - len(changes)
    summary = f"Confirmed steps: {len(changes)}." + f" Large ones that were not confirmed: {dismissed}." * bool(
        dismissed
    )
    commits = [
        Row([commit[:7], history.dates.get(commit, "-"), subject]) for commit, subject in history.commits.items()
    ]
    table = Table("", ("name", "confirmed step", "first seen at"), changes, prose=True)
    gaps = [
        Row([f"{s.problem} {s.variant}", commit[:7], why]) for s in history.series for commit, why in s.gaps.items()
    ]
    parts = part("", Text(f"{_HOW_TO_READ} {summary}"), table)
    parts += part("Commits with no time", Table("", ("name", "commit", "why"), gaps, prose=True))
    groups = defaultdict(list)
    for series in history.series:
        if series.seconds:
            groups[series.problem, series.workload, (series.machine, series.environment)].append(series)
    # Numbered, since asv names a machine after its host.
    setups = sorted({setup for *_, setup in groups})
    in_order = sorted(groups.items(), key=lambda item: _interest(item[1]), reverse=True)
    for place, ((problem, workload, setup), group) in enumerate(in_order):
        title = f"{problem}, {workload}" + (f", set-up {setups.index(setup) + 1}" if len(setups) > 1 else "")
        timed = _commits_of(history, group)
        chart = charts.over_commits(
            f"history {title}", {commit: history.dates.get(commit, "") for commit in timed}, group
        )
        own_tables = {series.variant: _own_table(history, series) for series in group}
        if len(group) == 1:
            parts += part(title, chart, *own_tables.values(), folded=place > 0)
        else:
            choice = OneOrAll(f"only-{place + 1}", chart, _table(timed, group), own_tables)
            parts += part(title, choice, folded=place > 0)
    parts += part("The commits", Table("", ("commit", "date", "subject"), commits, prose=True), folded=True)
    return Section("History", "History", parts)


def _interest(group: list[Series]) -> tuple[bool, int]:
    """Return the key that puts a plot with a confirmed change first, and then the one with the longest history."""
    changed = any(change.confirmed for series in group for change in series.changes)
    return changed, max(len(series.seconds) for series in group)


def _commits_of(history: History, group: list[Series]) -> list[str]:
    timed = dict.fromkeys(commit for series in group for commit in series.seconds)
    return list({**{commit: None for commit in history.commits if commit in timed}, **timed})


def _table(commits: list[str], group: list[Series]) -> Table:
    latest = commits[-_COMMITS_IN_TABLE:]
    rows = [
        Row(
            [
                s.variant,
                f"{s.size:,}" if s.size else "-",
                *(duration(s.seconds[c]) if c in s.seconds else "-" for c in latest),
            ]
        )
        for s in group
    ]
    return Table("", ["name", "size", *(commit[:7] for commit in latest)], rows)


def _own_table(history: History, series: Series) -> Table:
    """Return the series' time at each commit, and what to make of each change."""
    changes, rows, before = {change.after: change for change in series.changes}, [], None
    for commit in dict.fromkeys([*history.commits, *series.seconds]):
        if seconds := series.seconds.get(commit):
            time, reading = (
                duration(seconds),
                _reading(seconds / before, changes.get(commit)) if before else "the first",
            )
            reading += f". Accepted: {series.accepted[commit]}" if commit in series.accepted else ""
            before = seconds
        elif commit in series.gaps:
            time, reading = "-", series.gaps[commit]
        else:
            continue
        rows.append(Row([commit[:7], history.dates.get(commit, "-"), time, reading, history.commits.get(commit, "-")]))
    caption = series.variant + (f", at size {series.size:,}" if series.size else "")
    return Table(caption, ("commit", "date", "time", "change", "subject"), rows)


def _reading(ratio: float, change: Change | None) -> str:
    if change is None:
        return f"{_times(ratio)}, which may be noise"
    if change.confirmed:
        return ". ".join([f"{_times(ratio)}: a confirmed step", *map(line_text, change.lines)])
    rerun = f"{_times(change.rerun_ratio)} in a rerun" if change.rerun_ratio else "not rerun"
    return f"{_times(ratio)}, but {rerun}: not confirmed"
