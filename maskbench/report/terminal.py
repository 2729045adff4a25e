"""Verdicts and rankings as plain text."""

import shutil
import textwrap
from collections import Counter, defaultdict
from typing import Any

from maskbench.report.notes import crossover_notes, timing_notes, warnings_of
from maskbench.report.rankings import clock_notes, ranking_table, slow_table
from maskbench.results import ProblemResult, Results
from maskbench.results.verdicts import CheckResult, Evidence, Slowest
from maskbench.text.tables import table_text
from maskbench.text.wording import duration, input_text, number, printable

VERDICT_COLUMNS = (
    "name",
    "verdict",
    "passed",
    "cases",
    "seconds",
    "diagnosis",
    "skipped",
    "problem",
    "form",
    "evidence",
)
_SHORT_NAMES = {"known answers": "known", "the reference": "reference", "trusted variants": "variants"}
_NARROW_TERMINAL = 130


def _bullet(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="  - ", subsequent_indent="    ")


def verdict_text(result: CheckResult, width: int = 0) -> str:
    counts = f"({result.cases:,} {'case' if result.cases == 1 else 'cases'}, {result.skipped:,} skipped)"
    head = f"{result.problem}  {result.name:{width}}  {result.verdict} {result.failed_case_text()}".rstrip()
    lines = [f"{head}  {counts}" if result.cases or result.skipped else head]
    lines += [f"    its answer against the expected: {result.difference}" if result.difference else ""]
    lines += [f"    read as {result.read_as}" if result.read_as else "", *_evidence_lines(result)]
    lines.append(textwrap.indent(result.message or "", "    "))
    lines += [_bullet(finding.message) for finding in result.diagnosis]
    if result.input_code:
        lines += ["    the input, to paste:", result.input_code]
    elif result.input_text and (result.form == "program" or "..." in result.failed_case_text()):
        lines += ["    the input, to paste:", result.input_text.rstrip("\n")]
    elif result.input_file:
        lines.append(f"    the whole input is in {result.input_file}")
    if isinstance(slowest := result.slowest, Slowest) and all(each.code != "slow_input" for each in result.diagnosis):
        bound = "more than " if result.verdict == "timeout" else ""
        times = number(slowest.seconds / max(slowest.median_seconds, 1e-9))
        lines.append(
            _bullet(
                f"The slowest of {slowest.tries:,} inputs of size {slowest.size:,} takes {bound}"
                f"{duration(slowest.seconds)}, which is {times} times the median of {duration(slowest.median_seconds)}:"
            )
        )
        lines.append(f"    {input_text(slowest.input, 400)}")
    return printable("\n".join(filter(None, lines)))


def _evidence_lines(result: CheckResult) -> list[str]:
    if not (evidence := result.evidence) or not (result.cases or result.skipped):
        return []
    decider = f"    the expected answer is from {evidence.expected_from}" if evidence.expected_from else ""
    by_size = f"    by size: {evidence.counts_text()}" if evidence.by_size else ""
    return [decider, f"    answers compared: {evidence}", by_size]


def has_details(result: CheckResult) -> bool:
    return result.verdict != "ok" or bool(result.message or result.diagnosis or result.slowest)


def verdict_row(result: CheckResult) -> dict[str, Any]:
    """Return the verdict as a row for a table or a gradebook."""
    row = {key: getattr(result, key) for key in VERDICT_COLUMNS if key != "evidence"}
    evidence = result.failure_text() or (result.message or "").strip().partition("\n")[0]
    evidence = evidence or f"answers compared: {result.evidence}"
    return {**row, "diagnosis": " ".join(finding.code for finding in result.diagnosis), "evidence": evidence}


def summary_text(results: list[CheckResult], for_terminal: bool) -> str:
    """Return a table of the verdicts, and their count."""
    has_files, problems = any(each.form for each in results), {each.problem for each in results}
    rows = [
        [
            f"{each.problem} {each.name}" if len(problems) > 1 else each.name,
            each.verdict,
            f"{each.passed:,} of {each.cases:,}" if each.cases else "-",
            duration(each.seconds) if each.seconds else "-",
            *_evidence_cells(each.evidence),
            *([verdict_row(each)["diagnosis"], each.read_as or "-"] if has_files else []),
        ]
        for each in results
    ]
    columns = (
        "name",
        "verdict",
        "passed",
        "slowest call",
        "compared with",
        "to size",
        *(("diagnosis", "read as") if has_files else ()),
    )
    counts = ", ".join(
        f"{count} {verdict}" for verdict, count in Counter(each.verdict for each in results).most_common()
    )
    return f"{table_text(columns, rows, (), for_terminal)}\n{len(results)} checked: {counts}"


def _evidence_cells(evidence: Evidence | None) -> tuple[str, str]:
    if not (evidence and evidence.compared):
        return "nothing", "-"
    return ", ".join(
        _SHORT_NAMES.get(each, each) for each in evidence.sources
    ), "-" if evidence.largest_size is None else f"{evidence.largest_size:,}"


def faults_text(problem: ProblemResult) -> str:
    lines = [
        verdict_text(entrant.check) for entrant in problem.entrants if entrant.check.is_fault or entrant.check.diagnosis
    ]
    verdicts = {(entrant.name, entrant.check.verdict) for entrant in problem.entrants}
    cells = (cell for workload in problem.workloads for cell in workload.cells)
    for cell in (cell for cell in cells if cell.fault and (cell.entrant, cell.status) not in verdicts):
        place = f",{problem.at(cell.size)}" if problem.size_name else ""
        head = f"{problem.name}  {cell.entrant}  {cell.status} in the race{place}"
        lines.append(printable(f"{head}\n{textwrap.indent(cell.message, '    ')}"))
    return "\n".join(lines)


def evidence_notes(problem: ProblemResult) -> list[str]:
    """Say what the check of the user's own entrants rests on. Those that passed on the same evidence share a line."""
    names = defaultdict(list)
    for check in (entrant.check for entrant in problem.entrants if not entrant.own):
        if check.verdict == "ok" and check.evidence:
            by_size = f". By size, {check.evidence.counts_text()}" if check.evidence.by_size else ""
            names[f"{check.evidence}{by_size}"].append(check.name)
    left_out = {part: None for e in problem.entrants if e.check.evidence for part in e.check.evidence.left_out}
    notes = [f"Answers compared for {', '.join(alike)}: {evidence}." for evidence, alike in names.items()]
    return notes + [f"Not compared: {part}." for part in left_out]


def notes_on(run: Results, problem: ProblemResult) -> list[str]:
    warnings = [f"Warning: {each}" for each in warnings_of(problem)]
    return [*warnings, *evidence_notes(problem), *timing_notes(run, problem), *clock_notes(problem)]


def rankings_text(run: Results, problem: ProblemResult, for_terminal: bool = False) -> str:
    is_narrow = for_terminal and shutil.get_terminal_size().columns < _NARROW_TERMINAL
    blocks = []
    for workload in problem.workloads:
        table = ranking_table(run, problem, workload)
        shown = slice(list(table.columns).index("memory") + 1 if is_narrow else None)  # the report has the rest
        rows, marked = [row.cells[shown] for row in table.rows], [row.marked for row in table.rows]
        lines = [
            printable(f"{problem.name}: {table.caption}"),
            table_text(table.columns[shown], rows, marked, for_terminal),
        ]
        lines += [printable(f"  {row.cells[0]}: {row.cells[-1]}") for row in table.rows if is_narrow and row.cells[-1]]
        if (slow := slow_table(problem, workload)).rows:
            lines += [
                printable(f"{slow.caption}:"),
                table_text(slow.columns, [row.cells for row in slow.rows], (), for_terminal),
            ]
        lines += map(printable, crossover_notes(problem, workload))
        blocks.append("\n".join(lines))
    notes = [printable(note) for note in notes_on(run, problem)]
    return "\n".join(filter(None, ("\n\n".join(blocks), *notes, faults_text(problem))))
