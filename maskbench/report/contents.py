"""The report's sections: an overview, one for each problem, machines side by side, history and method."""

import re
from itertools import count

from maskbench.analysis.ranking import was_busy
from maskbench.analysis.statistics import MARGIN, ONE_PROCESS_MARGIN
from maskbench.report import rankings
from maskbench.report.document import Part, Row, Section, Table, Takeaways, Text, part
from maskbench.report.findings import findings
from maskbench.report.histories import history_section
from maskbench.report.notes import survey_note
from maskbench.report.problems import problem_section
from maskbench.results import History, Results
from maskbench.text.wording import format_bytes

_INTRODUCTION = (
    "maskbench takes several variants, which are interchangeable programs for one problem, checks that they agree, and "
    "races them on one or more workloads, which are families of inputs. Plain Python uses the standard library alone. "
    "Brackets after a ratio hold the true ratio 95 times in 100."
)
_BUILT_IN = (
    " Our variants run from the first thing that one would write to a tuned kernel: C++ that uses the processor's "
    "vector instructions and all its cores. Most use a bitmask, which is a set held as the bits of one number."
)
_SIDE_BY_SIDE = "Each column gives one run's time, and its ratio to that run's fastest. Runs are never pooled."


def sections(runs: list[Results], history: History | None) -> list[Section]:
    labels = [f"Run {number}: " if len(runs) > 1 else "" for number in range(1, len(runs) + 1)]
    labelled = list(zip(runs, labels, strict=True))
    notes = [note for pair in labelled for note in _notes(*pair)]
    busy = [_busy_warning(*pair) for pair in labelled]
    is_alone = sum(len(run.problems) for run in runs) == 1  # and so needs no list of problems before it
    problems = [
        (each, problem_section(run, each, label, notes if is_alone else []))
        for run, label in labelled
        for each in run.problems
    ]
    found = [section for _, section in problems]
    if not is_alone:
        has_kernels = any(record.helper_sources for record, _ in problems)
        listed = [Takeaways(section, findings(record)) for record, section in problems]
        parts = part("", Text(_INTRODUCTION + _BUILT_IN * has_kernels), *notes, *busy) + part("Findings", *listed)
        found.insert(0, Section("Overview", "Which way is fastest?", parts))
    if len(runs) > 1:
        tables = list(rankings.side_by_side(runs))
        note = Text(_SIDE_BY_SIDE if tables else "These runs have no job in common.")
        found.append(Section("Side by side", "Side by side", part("", note, *busy, *tables)))
    if history:
        found.append(history_section(history))
    if runs:
        found.append(Section("Method", "How this was measured", [Part("", [_provenance(*each) for each in labelled])]))
    return _with_keys(found if problems or not history else found[1:])


def _with_keys(found: list[Section]) -> list[Section]:
    for section in found:
        section.key = unused_name(section.label, [each.key for each in found])
    return found


def unused_name(label: str, taken: list[str]) -> str:
    """Safe in an address and as a file's name."""
    stem = re.sub(r"[^a-z0-9]+", "-", label.lower()).strip("-")[:80] or "problem"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def _notes(run: Results, label: str) -> list[Text]:
    text = f"{label}Measured on {run.machine.cores} cores of {run.machine.processor}."
    if not run.settings.full and any(entrant.own for problem in run.problems for entrant in problem.entrants):
        text += " Add --full to a run for larger sizes, more repeats and start-up times."
    text = f"{text} {survey_note(run)}".rstrip()
    partial = f"{label}Partial results: this run was stopped early, and only what it finished is shown."
    return [*([] if run.complete else [Text(partial, "warning")]), Text(text, "note")]


def _busy_warning(run: Results, label: str) -> Text:
    names = ", ".join(each.name for each in run.problems if was_busy(each))
    return Text(names and f"{label}The machine was too busy for wall times to be trusted in {names}.", "warning")


def _provenance(run: Results, label: str) -> Table:
    machine, settings = run.machine, run.settings
    commit = run.commit and run.commit + (", with uncommitted changes" if run.dirty else "")
    margin = MARGIN if settings.sets > 1 else ONE_PROCESS_MARGIN
    facts = {
        "Machine": f"{machine.processor}, {machine.cores} cores, {format_bytes(machine.memory)}, {machine.system}",
        "Started": run.started,
        "maskbench's commit": commit,
        "Libraries": ", ".join(f"{name} {version}" for name, version in run.libraries.items()),
        "Processes": f"Up to {settings.sets} fresh ones for each that is raced, and fewer for those far from any other."
        if settings.sets > 1
        else "One for each that is raced, timed by the wall clock.",
        "Rounds": f"Up to {settings.rounds} in a process, shuffled and interleaved. Every call starts "
        f"from fresh state, may take {settings.limit:g} s, and has its answer verified at that size.",
        "Ratios": "Taken round by round. A time in a ranking is the baseline's times the ratio. A difference is "
        f"called only when its whole interval lies beyond {margin - 1:.0%}.",
        "Clocks": "CPU time for code that uses one thread and waits for nothing, and otherwise the wall clock.",
        "Memory": "Peak growth over the warmed-up process, native allocations included.",
    }
    return Table(label.rstrip(": "), ("what", "how"), [Row([what, how]) for what, how in facts.items() if how], True)
