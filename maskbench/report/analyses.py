"""The tables that say why: growth, what technique and compiler each buy, cold start, work and claims."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from maskbench.analysis.claims import rule_on, rule_text
from maskbench.analysis.ranking import Standing, compare, growth
from maskbench.report.document import Row, Table
from maskbench.results import ProblemResult
from maskbench.text.wording import duration, number


def growth_table(problem: ProblemResult, field: list[Standing], workload: str) -> Table:
    rows = []
    for each in field:
        if each.finished:
            fit = growth(problem, each)
            measured = fit.describe(problem.size_name) if fit else "too few sizes to fit"
            rows.append(Row([each.entrant.name, measured, each.entrant.time or "-", each.entrant.memory or "-"]))
    caption = f"Growth on {workload}, fitted to the largest sizes that each finished"
    return Table(caption, ("variant", "measured (95% interval)", "stated time", "stated memory"), rows)


def _steps(field: list[Standing], shared: Callable[[Standing], str]) -> Iterator[Row]:
    """Within each group, from each variant to the next faster."""
    groups = defaultdict(list)
    for each in reversed(field):
        if each.entrant.own and (each.ranked or each.timed_out):
            groups[shared(each)].append(each)
    for name, group in sorted(groups.items()):
        for slow, fast in pairwise(group):
            if compared := compare(slow, fast):
                size, ratio = compared
                gain = ratio.describe() + (
                    ", too close to call" if ratio.low and ratio.call == "too close to call" else ""
                )
                yield Row([f"{slow.entrant.name} → {fast.entrant.name}", gain, f"{size:,}", name])


def gain_tables(problem: ProblemResult, field: list[Standing]) -> list[Table]:
    columns = ("from, to", "gain (95% interval)", f"at {problem.size_name}")
    by_algorithm = list(_steps(field, lambda each: each.entrant.backend))
    by_compiler = list(_steps(field, lambda each: each.entrant.technique))
    return [
        Table("What the algorithm buys: one backend, another technique", (*columns, "backend"), by_algorithm),
        Table("What the compiler buys: one technique, another backend", (*columns, "technique"), by_compiler),
    ]


def cold_table(field: list[Standing]) -> Table:
    plain = next((e for e in field if e.ranked and e.entrant.backend == "python" and e.entrant.cold_seconds), None)
    rows = []
    for each in field:
        if cold := each.entrant.cold_seconds:
            repaid = "-"
            if plain and plain.ranked and each is not plain:
                saved = plain.ranked.seconds - (each.ranked.seconds if each.ranked else math.inf)
                extra = cold - (plain.entrant.cold_seconds or 0)
                repaid = f"{max(1, math.ceil(extra / saved)):,}" if saved > 0 else "never"
            rows.append(Row([each.entrant.name, duration(cold), repaid]))
    caption = "Import and first call, in a new process with an empty Numba cache. Cython was compiled at installation"
    against = f", against {plain.entrant.name}" if plain else ""
    return Table(caption, ("variant", "cold start", f"calls needed to break even{against}"), rows)


def work_table(problem: ProblemResult) -> Table:
    counted = sorted(((e.work, e) for e in problem.entrants if e.work), key=lambda pair: pair[0].calls)
    rows = [
        Row(
            [e.name, f"{work.calls:,}", f"{work.states:,}", number(work.expansions / max(1, work.expanded_states))],
            marked=not e.own,
        )
        for work, e in counted
    ]
    caption = f"Work at {problem.counted_input}. A hit in functools' cache is not seen as a call"
    return Table(caption, ("variant", "calls", "distinct states", "searches per state"), rows)


def claims_table(problem: ProblemResult, limit: float) -> Table:
    rows = [Row([each.text, *rule_on(each, problem, limit), f"Holds if {rule_text(each)}."]) for each in problem.claims]
    return Table("What tutorials assert, and what this run found", ("claim", "ruling", "evidence", "rule"), rows, True)


def faults_table(problem: ProblemResult) -> Table:
    rows = []
    for entrant in problem.entrants:
        if (check := entrant.check).verdict != "ok" or check.diagnosis:
            details = [check.evidence(), check.message, *(finding.message for finding in check.diagnosis)]
            rows.append(Row([entrant.name, check.verdict, "\n".join(filter(None, details))], marked=not entrant.own))
    for cell in (cell for workload in problem.workloads for cell in workload.cells):
        if cell.fault:
            rows.append(Row([cell.entrant, f"{cell.status} at {problem.size_name} {cell.size:,}", cell.message]))
    return Table("Entrants that did not pass", ("variant", "verdict", "evidence"), rows, prose=True)
