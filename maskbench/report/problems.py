"""What the report says of one problem, and in which order."""

from maskbench.analysis.ranking import standings
from maskbench.report import analyses, charts, notes, rankings
from maskbench.report.document import (
    Controls,
    ForWorkload,
    HotLines,
    Part,
    Section,
    Source,
    SourceFiles,
    Table,
    Text,
    part,
)
from maskbench.report.findings import findings
from maskbench.report.profiles import hot_lines
from maskbench.report.story import cast_of, steps_of
from maskbench.report.terms import terms_in
from maskbench.report.yours import yours_tables
from maskbench.results import REACH_SECONDS, ProblemResult, Results, WorkloadResult
from maskbench.results.verdicts import Source as SourceOfAnswers

_LANGUAGES = {"c++": "cpp", "other": "text", **{name: name for name in ("cython", "c", "java", "javascript", "go")}}
_MOST_SOURCE_CHARACTERS = 400_000  # for a whole class
_STORY = "Each step is measured against the one before, at the largest size where both were timed repeatedly."
_RANKING = "A time is for one call, and memory is the most that a call adds."
_REACH = f" Reach is the largest size done within {REACH_SECONDS:g} s."
_PLOT = "logarithmic: lower is faster, and steeper grows faster. The grey band marks the ranking's size."
_BARS = "Each input's bars are to a scale of their own, and shorter is faster."
_TIME_OUTS = " A hollow triangle is a time-out."
_HOT_LINES = (
    "Each listing gives a line's share of the time, and how often it runs in one call. The more orange a line is, the "
    "more it takes. Time inside a library is charged to the line that called it."
)
_INTERVALS = (
    " The brackets after a ratio hold the true ratio 95 times in 100. A difference is called only if all of that "
    "interval lies beyond a small margin, so that noise is not taken for a gain."
)
_THREE_TIMES = {
    "repeated": " A first call has seen no other input, and a repeated call is the same call again.",
    "start-up": " Start-up is importing, compiling and answering the least input.",
}
_SOURCES: dict[SourceOfAnswers, str] = {
    "known answers": "Known answers were listed beforehand.",
    "the reference": "The reference is the problem's slow, plain solution.",
    "trusted variants": "Trusted variants have passed the same check, and answer what is too large for the reference.",
    "the earlier version": "The earlier version is the same function before the change.",
    "agreement": "By agreement means that two or more gave the same answer, and nobody gave another.",
}
_MOST_UNFOLDED = 3
_GAINS = "A tuned kernel's gain includes that of its vector instructions and threads."
_GROWTH = "Measured growth is fitted to the largest sizes that each finished."
_WORK = (
    "A state is one set of arguments to the search, and a sound memo searches each once. "
    "A hit in functools' cache is not seen as a call."
)


def problem_section(run: Results, problem: ProblemResult, label: str, about_the_run: list[Text]) -> Section:
    """Return the problem's section of the report, which opens with the result."""
    limit = run.settings.limit
    fields = {workload.name: standings(problem, workload) for workload in problem.workloads}
    has_ours = any(each.own for each in problem.entrants)
    name = label + problem.name
    example = Text(f"Example: {problem.example}", "code") if problem.example else None
    growths = [ForWorkload(key, [analyses.growth_table(problem, field, key)]) for key, field in fields.items()]
    memories = [
        ForWorkload(key, [charts.time_against_memory(f"{name} {key} memory", problem, field)])
        for key, field in fields.items()
    ]
    times = [ForWorkload(key, [rankings.times_table(problem, field)]) for key, field in fields.items()]
    warnings = [Text(each, "warning") for each in notes.warnings_of(problem)]
    gains = [ForWorkload(key, analyses.gain_tables(problem, field, key)) for key, field in fields.items()]
    colds = [ForWorkload(key, [analyses.cold_table(field, key)]) for key, field in fields.items()]
    opening = [*(Text(each, "result") for each in findings(problem)), Text(rankings.busy_warning(problem), "warning")]
    parts = [
        *part("", *opening, *warnings, Text(problem.statement), example, *about_the_run),
        *(part("Where your code stands", *yours_tables(problem, limit)) if has_ours or _has_files(problem) else []),
        *part("What did not pass", analyses.faults_table(problem)),
        *_ranking(run, problem, name),
        *part("Where the time goes", *_hot_lines(problem)),
        *part("From the first idea, step by step", *steps_of(problem), note=_STORY),
        *part("Claims", analyses.claims_table(problem, limit)),
        *part(
            "What each verdict rests on", analyses.evidence_table(problem), folded=has_ours, note=_sources_note(problem)
        ),
        *part("Times by size", *times, folded=True),
        *part("Growth", *growths, folded=True, note=_GROWTH),
        *part("Algorithm or compiler?", *gains, folded=True, note=_GAINS),
        *part(
            "Time against memory", *memories, folded=True, note="At the ranked size. The best are at the bottom left."
        ),
        *part("Work", analyses.work_table(problem), folded=True, note=_WORK),
        *part("Cold start", *colds, folded=True),
    ]
    if answers := problem.answer_map:
        note = f"The answer for each {answers.y_name} and {answers.x_name}. {answers.blank}".rstrip()
        parts += part(answers.title, charts.answer_map(f"{name} map", answers), folded=True, note=note)
    parts += part("How the claims are ruled", analyses.rules_table(problem), folded=True)
    parts += part("Source", _sources(problem), folded=True)
    section = Section(name, label + problem.title, parts)
    if (terms := terms_in(section)).text:
        parts[0].blocks.append(terms)
    return section


def _sources_note(problem: ProblemResult) -> str:
    used = {source for each in problem.entrants if each.check.evidence for source in each.check.evidence.sources}
    return " ".join(meaning for source, meaning in _SOURCES.items() if source in used)


def _has_files(problem: ProblemResult) -> bool:
    return any(each.check.form for each in problem.entrants)


def _ranking(run: Results, problem: ProblemResult, name: str) -> list[Part]:
    baselines = rankings.baselines(problem)

    def shown_for(workload: WorkloadResult) -> ForWorkload:
        table = rankings.ranking_table(run, problem, workload)
        table.by_baseline = {each: rankings.ranking_table(run, problem, workload, each) for each in baselines}
        field = standings(problem, workload)
        plot = charts.time_against_size(f"{name} {workload.name} time", problem, field, run.settings.limit)
        about = (
            f"Workload {workload.name}. " * (len(problem.workloads) > 1 and bool(problem.size_name))
            + workload.description
        )
        slow = rankings.slow_table(problem, workload)
        slow.by_baseline = {each: rankings.slow_table(problem, workload, each) for each in baselines if slow.rows}
        return ForWorkload(workload.name, [Text(about), table, slow, *notes.crossover_texts(problem, workload), plot])

    if not problem.workloads:
        return []
    controls = Controls(
        [each.name for each in problem.workloads],
        [each.name for each in problem.entrants],
        baselines,
        "Workload" if problem.size_name else "Input",
    )
    shown = list(map(shown_for, problem.workloads))
    timing = " ".join([rankings.mixed_clocks_note(problem), *notes.timing_notes(run, problem)]).strip()
    columns = {name for each in shown for block in each.blocks if isinstance(block, Table) for name in block.columns}
    times = "".join(meaning for column, meaning in _THREE_TIMES.items() if column in columns)
    terms = Text(f"{_RANKING}{times}{_INTERVALS}{_REACH * run.settings.full} {timing}".strip(), "note")
    scales = "Both of the plot's scales are" if problem.growth == "power" else "The plot's time scale is"
    has_plot = any(each.blocks[-1] for each in shown)
    has_time_outs = any(cell.status == "timeout" for each in problem.workloads for cell in each.cells)
    note = f"{scales} {_PLOT}{_TIME_OUTS if has_time_outs else ''}"
    if not problem.size_name:
        return part("Ranking", terms, controls, *shown, charts.time_by_input(f"{name} time", problem), note=_BARS)
    return part("Ranking", terms, controls, *shown, note=note if has_plot else "")


def _hot_lines(problem: ProblemResult) -> list[Text | HotLines]:
    """Return the profiles below their key. A few of the user's own are unfolded, or else the first of the story."""
    yours = [each.name for each in problem.entrants if each.profile and not each.own]
    if yours:
        unfolded = yours if len(yours) <= _MOST_UNFOLDED else []
    else:
        unfolded = [each.name for each in cast_of(problem) if each.profile][:1]
    listings = [
        hot_lines(each.profile, problem.size_name, problem, folded=each.name not in unfolded)
        for each in sorted(problem.entrants, key=lambda each: (each.own, each.name not in unfolded))
        if each.profile
    ]
    return [Text(_HOT_LINES, "note"), *listings] if listings else []


def _sources(problem: ProblemResult) -> SourceFiles | None:
    files, room = [], _MOST_SOURCE_CHARACTERS
    for each in (each for each in problem.entrants if each.source):
        room -= len(each.source)
        code = each.source if room > 0 else "There is no room for it in this report. It is in results.json."
        files.append(Source(each.name, _LANGUAGES.get(each.backend, "python"), code))
    # Yours beside one of ours in the same language, or else the story's first step.
    yours = [each for each in problem.entrants if not each.own and each.source]
    alike = [each for each in problem.entrants if yours and each is not yours[0] and each.backend == yours[0].backend]
    names = [each.name for each in (*yours[:1], *alike[:1], *cast_of(problem)[1:], *problem.entrants) if each.source]
    names = list(dict.fromkeys(names))
    for name, code in problem.helper_sources.items():
        files.append(Source(name, {"pyx": "cython", "py": "python"}.get(name.rpartition(".")[2], "cpp"), code))
    return SourceFiles(files, (names[0], names[:2][-1])) if names else None
