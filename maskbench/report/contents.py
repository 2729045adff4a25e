"""What the report says, and in which order."""

from functools import partial

from maskbench.analysis.ranking import standings
from maskbench.analysis.statistics import MARGIN, ONE_PROCESS_MARGIN
from maskbench.report import analyses, plots, rankings
from maskbench.report.document import Block, Part, Picker, Plot, Row, Section, Source, Table, Text
from maskbench.report.histories import history_section
from maskbench.results import REACH_SECONDS, History, ProblemResult, Results
from maskbench.text.wording import format_bytes

_LANGUAGES = {
    "cython": "cython",
    "c++": "cpp",
    "other": "text",
    **{name: name for name in ("c", "java", "javascript", "go")},
}


def sections(runs: list[Results], history: History | None) -> list[Section]:
    labels = [f"Run {number}: " if len(runs) > 1 else "" for number in range(1, len(runs) + 1)]
    found = []
    if runs:
        found.append(Section("Which to use", [Part("", _summary(*pair)) for pair in zip(runs, labels, strict=True)]))
    if len(runs) > 1:
        note = Text("Each column gives one run's time and its ratio to that run's fastest. Runs are never pooled.")
        found.append(Section("Side by side", [Part("", [note, *rankings.side_by_side(runs)])]))
    for run, label in zip(runs, labels, strict=True):
        found += [Section(label + problem.title, _problem(run, problem, label)) for problem in run.problems]
    if history:
        found.append(history_section(history))
    if runs:
        found.append(Section("Method", [Part("", [_provenance(*pair)]) for pair in zip(runs, labels, strict=True)]))
    for section in found:
        for part in section.parts:
            part.blocks = [block for block in part.blocks if not isinstance(block, Table) or block.rows]
        section.parts = [part for part in section.parts if part.blocks]
    return found


def _summary(run: Results, label: str) -> list[Block]:
    blocks: list[Block] = []
    if not run.complete:
        blocks.append(Text(f"{label}Partial results: this run was stopped early, and only what it finished is shown."))
    columns = ("job", "fastest", "best plain Python", "slowest to finish", f"over {run.settings.limit:g} s a call")
    caption = (
        f"{label}{run.machine.processor}, {run.machine.cores} cores. Each ratio is the time relative to the fastest"
    )
    blocks.append(Table(caption, columns, list(rankings.summary_rows(run)), prose=True))
    if not run.settings.full:
        blocks.append(Text("This default run left out reach, cold start and the longer ladders. Add --full for those."))
    return blocks


def _problem(run: Results, problem: ProblemResult, label: str) -> list[Part]:
    limit = run.settings.limit
    picker = Picker([(e.name, e.backend if e.own else "yours") for e in problem.entrants], rankings.baselines(problem))
    parts = [Part("", [Text(problem.statement), *map(Text, rankings.clock_notes(problem)), picker])]
    for workload in problem.workloads:
        field, name = standings(problem, workload), f"{label}{problem.name} {workload.name}"
        blocks: list[Block] = [Text(workload.description), rankings.ranking_table(run, problem, workload)]
        if any(cell.status in ("ok", "timeout") for cell in workload.cells):
            caption = (
                "Time for one call against size. Lower is faster, and steeper grows faster. The band marks the ranked "
                "size. A hollow triangle is a time-out: the true time lies above it."
            )
            blocks.append(Plot(f"{name} time", caption, partial(plots.time_against_size, problem, field, limit)))
        blocks.append(analyses.growth_table(problem, field, workload.name))
        if any(each.ranked for each in field):
            caption = "Time against memory at the ranked size. The best are at the bottom left."
            blocks.append(Plot(f"{name} memory", caption, partial(plots.time_against_memory, problem, field)))
        parts.append(Part(f"Ranking: {workload.name}", blocks))
    parts.append(Part("Not passed", [analyses.faults_table(problem)]))
    parts.append(Part("Claims", [analyses.claims_table(problem, limit)]))
    if problem.workloads:
        field = standings(problem, problem.workloads[0])
        parts.append(Part("Why", [*analyses.gain_tables(problem, field), analyses.work_table(problem)]))
        parts.append(Part("Cold start", [analyses.cold_table(field)]))
    if answers := problem.answer_map:
        caption = f"The answer for each {answers.y_name} and {answers.x_name}. {answers.blank}".rstrip()
        parts.append(
            Part(answers.title, [Plot(f"{label}{problem.name} map", caption, partial(plots.answer_map, answers))])
        )
    sources: list[Block] = [
        Source(e.name, e.summary, e.description, _LANGUAGES.get(e.backend, "python"), e.source)
        for e in problem.entrants
    ]
    for name, code in problem.helper_sources.items():
        sources.append(
            Source(name, "Part of the tuned kernel.", "", "cython" if name.endswith(".pyx") else "cpp", code)
        )
    return [*parts, Part("Variants and source", sources)]


def _provenance(run: Results, label: str) -> Table:
    machine, settings = run.machine, run.settings
    commit = (run.commit or "not run from a git checkout") + (", with uncommitted changes" if run.dirty else "")
    margin = MARGIN if settings.sets > 1 else ONE_PROCESS_MARGIN
    facts = {
        "Machine": f"{machine.processor}, {machine.cores} cores, {format_bytes(machine.memory)}, {machine.system}",
        "Started": run.started,
        "Commit": commit,
        "Libraries": ", ".join(f"{name} {version}" for name, version in run.libraries.items()),
        "Processes": f"Up to {settings.sets} fresh ones for each entrant, and fewer for those far from any other."
        if settings.sets > 1
        else "One for each entrant, timed by the wall clock.",
        "Rounds": f"Up to {settings.rounds} in a process, shuffled and interleaved. Every call starts "
        f"from fresh state, may take {settings.limit:g} s, and has its answer verified at that size.",
        "Ratios": "Taken round by round, so they can differ a little from the quotient of two times. A difference is "
        f"called only when its whole interval lies beyond {margin - 1:.0%}.",
        "Reach": f"The largest size on the ladder whose slowest call takes at most {REACH_SECONDS:g} s.",
        "Memory": "Peak growth over the warmed-up process, native allocations included.",
    }
    return Table(f"{label}How this was measured", ("what", "how"), [Row(list(fact)) for fact in facts.items()], True)
