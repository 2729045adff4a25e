"""A race's results, for use from Python. The report is imported only when something is to be shown."""

import html
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from maskbench import results
from maskbench.analysis.crossovers import crossovers_in
from maskbench.analysis.ranking import compare, of_repeated_calls, standings
from maskbench.analysis.rows import flat_rows
from maskbench.api.why import Why
from maskbench.results.privacy import for_publishing
from maskbench.results.profiles import Profile
from maskbench.text.errors import BadInput
from maskbench.text.names import match_name
from maskbench.text.wording import printable

if TYPE_CHECKING:
    from maskbench.api.plot import Plot

Calls = Literal["first", "repeated"]
Profiler = Callable[[list[str], int | None], list[Profile]]  # of entrants by name, at a size


class Comparison(NamedTuple):
    """One entrant's time over another's, with its 95% interval."""

    ratio: float
    low: float
    high: float
    ruling: Literal["faster", "slower", "too close to call"]


class Result:
    """It prints as the ranking, and shows as a table in a notebook."""

    def __init__(self, run: results.Results, profile: Profiler | None = None) -> None:
        self._run, self._profile = run, profile

    def rows(self) -> list[dict[str, Any]]:
        """Return one dict for each entrant at each size, ready for `pandas.DataFrame`.

        The keys are problem, workload, size, name, status, seconds, ratio, low, high, memory, clock,
        repeated_seconds and startup_seconds. A ratio is the time relative to the fastest at that size. What does not
        apply is None.
        """
        return list(flat_rows(self._run))

    def versus(
        self, a: str, b: str, *, problem: str | None = None, workload: str | None = None, calls: Calls = "first"
    ) -> Comparison:
        """Return the time of `a` over that of `b` at the ranked size, on the first workload that both raced on.

        `calls` is "first", where nothing is remembered, or "repeated", for the same call again.
        Raises ValueError if either has no ranked time.
        """
        if not (isinstance(a, str) and isinstance(b, str)):
            raise BadInput("versus takes the entrants' names, as strings")
        if calls not in get_args(Calls):
            raise BadInput(f'calls must be "first" or "repeated", not {calls!r}')
        for record in self._run.problems:
            for ladder in record.workloads:
                timed = of_repeated_calls(ladder) if calls == "repeated" else ladder
                field = {each.entrant.name: each for each in standings(record, timed)}
                if (
                    problem not in (None, record.name)
                    or workload not in (None, ladder.name)
                    or not {a, b} <= set(field)
                ):
                    continue
                if unranked := [field[name] for name in (a, b) if not field[name].ranked]:
                    from maskbench.report.rankings import time_text

                    reason = time_text(unranked[0], self._run.settings.limit)
                    cause = f"{reason}: {stop.message}" if (stop := unranked[0].withheld) else reason
                    raise BadInput(f"{unranked[0].entrant.name} has no ranked time: {cause}")
                if calls == "repeated" and not all(field[name].entrant.startup_seconds for name in (a, b)):
                    raise BadInput("repeated calls are timed only for functions, and from version 4 of the results")
                compared = compare(field[a], field[b])
                assert compared
                ratio = compared[1]
                return Comparison(ratio.value, ratio.low, ratio.high, ratio.call)
        names = [entrant.name for record in self._run.problems for entrant in record.entrants]
        for name in (a, b):
            match_name(name, names, "entrant")
        raise BadInput(f"{a} and {b} did not both race on such a problem and workload")

    def crossovers(self, *, problem: str | None = None, workload: str | None = None) -> list[dict[str, Any]]:
        """Return where one entrant overtakes another, on the first problem and workload unless others are named.

        Each is a dict of faster_below, faster_above, and the sizes low and high between which they swap.
        """
        return [each._asdict() for each in crossovers_in(standings(*self._chosen(problem, workload)))]

    def plot(self, *, problem: str | None = None, workload: str | None = None) -> "Plot":
        """Plot time against size, or bars for named inputs. A notebook shows it, and `.save("a.png")` writes it."""
        from maskbench.api.plot import Plot
        from maskbench.report.charts import time_against_size, time_by_input

        record, ladder = self._chosen(problem, workload)
        chart = time_against_size("", record, standings(record, ladder), self._run.settings.limit, fewest_sizes=1)
        subtitle = "The grey band marks the ranking's size."
        if not record.size_name:
            chart, subtitle = time_by_input("", record), "Each input has a scale of its own."
        if chart is None:
            raise BadInput("there is nothing to plot, since no entrant has a verified time")
        title = {"text": "Time for one call", "subtitle": subtitle, "anchor": "start"}
        return Plot({**chart.spec, "title": title})

    def why(self, name: str, other: str | None = None, *, size: int | None = None, problem: str | None = None) -> Why:
        """Return where an entrant's time goes, beside another's if that is named.

        It is profiled now, unless this was loaded.
        """
        records = [each for each in self._run.problems if problem in (None, each.name)]
        known = {entrant.name: (record, entrant) for record in reversed(records) for entrant in record.entrants}
        chosen = [known[match_name(each, known, "entrant")] for each in (name, other) if each is not None]
        entrants = [entrant for _, entrant in chosen]
        if size is not None and not (type(size) is int and size > 0):
            raise BadInput(f"size must be a whole number from 1 up, not {size!r}")
        if self._profile and (other or size or not entrants[0].profile):
            for entrant, profile in zip(entrants, self._profile([each.name for each in entrants], size), strict=True):
                entrant.profile = profile
        found = [each.profile for each in entrants if each.profile]
        if len(found) < len(entrants) or (not self._profile and size not in (None, found[0].size)):
            raise BadInput(f"these results hold no such profile: call why({name!r}) before write, or use maskbench why")
        return Why(found, chosen[0][0].size_name, chosen[0][0])

    def _chosen(
        self, problem: str | None, workload: str | None
    ) -> tuple[results.ProblemResult, results.WorkloadResult]:
        records = {each.name: each for each in self._run.problems if each.workloads}
        if not records:
            raise BadInput("these results hold no times")
        record = records[match_name(problem, records, "problem") if problem else next(iter(records))]
        ladders = {each.name: each for each in record.workloads}
        return record, ladders[match_name(workload, ladders, "workload") if workload else next(iter(ladders))]

    def write(self, folder: str | os.PathLike[str], *, force: bool = False) -> Path:
        """Write results.json and the report, and return the page's path.

        Other results in that folder, or a README.md of your own, are overwritten only with `force`.
        """
        from maskbench.report import holds_only_ours, write_report
        from maskbench.report.folders import REPORT_FILES, output_folder

        stored = Path(folder, "results.json")
        protected: tuple[str, ...] = (stored.name, *REPORT_FILES)
        if force or (
            stored.exists() and holds_only_ours(stored.parent) and _is_same_race(results.load(stored), self._run)
        ):
            protected = ()
        with output_folder(stored.parent, protected, "choose another folder, or pass force=True") as place:
            results.save(stored, self._run)
            return write_report([self._run], None, place)

    def __repr__(self) -> str:
        from maskbench.report.terminal import rankings_text

        return "\n\n".join(rankings_text(self._run, problem) for problem in self._run.problems)

    def _repr_html_(self) -> str:
        from maskbench.report.notes import crossover_notes
        from maskbench.report.rankings import ranking_table, slow_table
        from maskbench.report.terminal import faults_text, notes_on

        def element(tag: str, text: str) -> str:
            return f'<{tag} style="text-align: left">{html.escape(printable(text))}</{tag}>'

        parts = []
        for problem in self._run.problems:
            for workload in problem.workloads:
                for table in (ranking_table(self._run, problem, workload), slow_table(problem, workload)):
                    lines = [[element("th", column) for column in table.columns]]
                    lines += [[element("td", cell) for cell in row.cells] for row in table.rows]
                    body = "".join(f"<tr>{''.join(line)}</tr>" for line in lines)
                    caption = element("caption", f"{problem.name}: {table.caption}")
                    parts += [f"<table>{caption}{body}</table>"] if table.rows else []
                parts += [element("p", text) for text in crossover_notes(problem, workload)]
            parts += [element("p", text) for text in notes_on(self._run, problem)]
            if faults := faults_text(problem):
                parts.append(element("pre", faults))
        # The classes stop a notebook from reading a name with dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _is_same_race(stored: results.Results | results.History, run: results.Results) -> bool:
    """Return whether two results are of one race, whatever has been profiled since."""
    if not isinstance(stored, results.Results) or stored.started != run.started:
        return False
    return [each.workloads for each in stored.problems] == [each.workloads for each in for_publishing(run).problems]


def load(path: str | os.PathLike[str]) -> Result:
    """Open a results.json of this or any earlier version, or the folder that holds one."""
    record = results.load(Path(path))
    if not isinstance(record, results.Results):
        raise BadInput(f"{path} is a history, not the results of a race")
    return Result(record)
