"""The tables that say why: growth, what technique and compiler each buy, cold start, work and claims."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from maskbench.analysis.claims import rule_on, rule_text
from maskbench.analysis.ranking import Standing, compare, growth
from maskbench.report.document import Row, Table
from maskbench.report.rankings import name_column
from maskbench.results import Claim, ProblemResult
from maskbench.text.wording import duration, number, sizes_text

_RULING_MARKS = {
    "holds": "✓",
    "fails": "✗",
    "too close to call": "≈",
    "too few samples to tell": "?",
    "depends on the workload": "±",
}


def growth_table(problem: ProblemResult, field: list[Standing], workload: str) -> Table:
    """Return the table of growth. It has no rows if none is measured and none is stated."""
    rows, is_any_known, is_stated = [], False, any(each.entrant.time for each in field)
    for each in (each for each in field if each.finished):
        measured = "not known: too few, flat or uneven times"
        if (fit := growth(problem, each)) and fit.is_known:
            measured, is_any_known = fit.describe(problem.size_name), True
        name, stated = each.entrant.name, [each.entrant.time or "-", each.entrant.memory or "-"]
        rows.append(Row([name, measured, *stated * is_stated], is_stated and not each.entrant.own, [name]))
    columns = (name_column(problem), "measured (95% interval)", *("stated time", "stated memory") * is_stated)
    return Table(f"On the {workload} workload", columns, rows if is_any_known or is_stated else [])


def _steps(field: list[Standing], shared: Callable[[Standing], str]) -> Iterator[Row]:
    """Within each group, from each variant to the next faster."""
    groups = defaultdict(list)
    for each in reversed(field):
        if each.entrant.own and not each.entrant.requires and (each.ranked or each.timed_out):
            groups[shared(each)].append(each)
    for name, group in sorted(groups.items()):
        for slow, fast in pairwise(group):
            if compared := compare(slow, fast):
                size, ratio = compared
                gain = ratio.inverse.in_words()
                gain += f": {ratio.doubt}" if ratio.doubt else ""
                pair = [slow.entrant.name, fast.entrant.name]
                yield Row([" → ".join(pair), gain, f"{size:,}", name], entrants=pair)


def gain_tables(problem: ProblemResult, field: list[Standing], workload: str) -> list[Table]:
    columns = ("from, to", f"gain on {workload} (95% interval)", f"at {problem.size_name}")
    by_algorithm = list(_steps(field, lambda each: each.entrant.backend))
    by_compiler = list(_steps(field, lambda each: each.entrant.technique))
    return [
        Table("What the algorithm buys: one backend, another technique", (*columns, "backend"), by_algorithm),
        Table("What the compiler buys: one technique, another backend", (*columns, "technique"), by_compiler),
    ]


def cold_table(field: list[Standing], workload: str) -> Table:
    plain = next((each for each in field if each.ranked and each.is_plain_python and each.entrant.cold_seconds), None)
    rows = []
    for each in field:
        if cold := each.entrant.cold_seconds:
            repaid = "-"
            if plain and plain.ranked and each is not plain:
                saved = plain.ranked.seconds - (each.ranked.seconds if each.ranked else math.inf)
                extra = cold - (plain.entrant.cold_seconds or 0)
                repaid = f"{max(1, math.ceil(extra / saved)):,}" if saved > 0 else "never"
            cells = [each.entrant.name, duration(cold), *([repaid] if plain else [])]
            rows.append(Row(cells, not each.entrant.own, [each.entrant.name]))
    caption = "Import and first call, in a new process with an empty Numba cache"
    caption += ". Cython was compiled at installation" * any(each.entrant.backend == "cython" for each in field)
    columns = ["name", "cold start"]
    if plain:
        columns.append(f"calls to break even with the fastest plain Python, on {workload} at {plain.ranked_size:,}")
    return Table(caption, columns, rows)


def work_table(problem: ProblemResult) -> Table:
    counted = sorted(((e.work, e) for e in problem.entrants if e.work), key=lambda pair: pair[0].calls)
    rows = [
        Row(
            [e.name, f"{work.calls:,}", f"{work.states:,}", number(work.expansions / max(1, work.expanded_states))],
            not e.own,
            [e.name],
        )
        for work, e in counted
    ]
    caption = f"On the input {problem.counted_input}"
    return Table(caption, ("variant", "calls", "distinct states", "searches per state"), rows)


def _named_in(problem: ProblemResult, claim: Claim) -> list[str]:
    return [each.name for each in problem.entrants if each.name in (claim.subject, claim.other)]


def claims_table(problem: ProblemResult, limit: float) -> Table:
    rows = []
    for claim in problem.claims:
        word, evidence = rule_on(claim, problem, limit)
        if word != "not measured":
            rows.append(
                Row([claim.text, f"{_RULING_MARKS[word]} {word}", evidence], entrants=_named_in(problem, claim))
            )
    caption = "What tutorials assert, and what this run found"
    if len(rows) < len(problem.claims):
        caption += f". It measured what {len(rows)} of the {len(problem.claims)} claims need"
    return Table(caption, ("claim", "ruling", "evidence"), rows, prose=True)


def rules_table(problem: ProblemResult) -> Table:
    rows = [Row([claim.text, rule_text(claim)], entrants=_named_in(problem, claim)) for claim in problem.claims]
    return Table("Each claim's rule was set before the run", ("claim", "holds if"), rows, prose=True)


def faults_table(problem: ProblemResult) -> Table:
    rows = []
    for entrant in problem.entrants:
        check = entrant.check
        diagnosis = check.diagnosis if entrant.own else []  # a user's file has it beside its place
        if check.verdict != "ok" or diagnosis:
            details = [check.failure_text(), check.message, *(finding.message for finding in diagnosis)]
            rows.append(Row([entrant.name, check.verdict, "\n".join(filter(None, details))], marked=not entrant.own))
    listed = {(row.cells[0], row.cells[1]) for row in rows}
    for cell in (cell for workload in problem.workloads for cell in workload.cells):
        if cell.fault and (cell.entrant, cell.status) not in listed:
            rows.append(Row([cell.entrant, f"{cell.status}{problem.at(cell.size)}", cell.message]))
    return Table("", (name_column(problem), "verdict", "evidence"), rows, prose=True)


def evidence_table(problem: ProblemResult) -> Table:
    """Return what each verdict rests on. Results from before version 3 hold no evidence."""
    has_counts = bool(problem.size_name) and any(
        e.check.evidence and e.check.evidence.by_size for e in problem.entrants
    )
    rows = []
    for entrant in problem.entrants:
        if evidence := entrant.check.evidence:
            gaps = evidence.unverified_sizes
            compared = f"{evidence}{f'; none at {sizes_text(gaps)}' if gaps else ''}"
            counts = [evidence.counts_text() if evidence.by_size else "-"] * has_counts
            rows.append(Row([entrant.name, entrant.check.verdict, compared, *counts], entrants=[entrant.name]))
    columns = (name_column(problem), "verdict", "answers compared", *["how many at each size"] * has_counts)
    return Table("", columns, rows, prose=True)
