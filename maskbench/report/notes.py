"""What is said below a ranking: how it was timed, why it may mislead, who overtakes whom, and what was left open."""

from functools import cache
from itertools import pairwise

from maskbench.analysis.crossovers import crossovers_in
from maskbench.analysis.ranking import compare, standings
from maskbench.report.document import Text
from maskbench.report.three_times import reversal_note
from maskbench.results import ProblemResult, Results, WorkloadResult
from maskbench.text.wording import duration, sizes_text

_MOST_CROSSOVERS = 5


def warnings_of(problem: ProblemResult) -> list[str]:
    """Return the warnings that results up to version 3 hold."""
    return [warning for entrant in problem.entrants for warning in entrant.warnings]


def timing_notes(run: Results, problem: ProblemResult) -> list[str]:
    notes = [
        f"{each.name} compiles in its first call. That cold start of {duration(each.cold_seconds)} is not charged."
        for each in problem.entrants
        if each.cold_seconds and not each.own and not run.settings.full
    ]
    cells = [cell for workload in problem.workloads for cell in workload.cells if cell.samples]
    if names := list(dict.fromkeys(cell.entrant for cell in cells if cell.remembers)):
        sizes = sorted({cell.size for cell in cells if cell.by_first_calls and not cell.remembers})
        notes.append(
            f"Timed by first calls, each in a new process, for remembering work between calls: {', '.join(names)}."
            + (f" At {sizes_text(sizes)} the others were timed so too." if sizes and problem.size_name else "")
        )
    notes += filter(None, (reversal_note(problem, workload) for workload in problem.workloads))
    return [*notes, *filter(None, [_threads(problem), _left_open(run, problem), _unpinned(run)])]


def _threads(problem: ProblemResult) -> str:
    if (threads := problem.threads) is None:
        return ""
    if threads.count:
        return f"Threads: every library was set to {threads.count}."
    variables = ", ".join(f"{name}={value}" for name, value in threads.variables.items())
    cores = f"{threads.cores} {'core' if threads.cores == 1 else 'cores'}"
    return f"Threads: each library used its own setting, on {cores}{f', with {variables}' if variables else ''}."


def survey_note(run: Results) -> str:
    if not (seconds := run.settings.longest_call):
        return ""
    return (
        f"This was a quick survey, which leaves a variant out where it projects to over {seconds:g} s a call. "
        "Run one problem alone to give the slow ones longer."
    )


def _unpinned(run: Results) -> str:
    if not run.machine.system.startswith("Darwin"):
        return ""
    note = "macOS cannot keep a process on one core"
    if run.machine.system.endswith("arm64"):
        return f"{note}, and this Mac's cores are of two speeds. Repeat the race before you trust a ratio under 2."
    return f"{note}, so close ratios are less sure than their intervals say."


def _left_open(run: Results, problem: ProblemResult) -> str:
    if not run.settings.budget:
        return ""
    left = []
    for workload in problem.workloads:
        field = standings(problem, workload)
        for above, below in pairwise(each for each in field if each.ranked):
            if (compared := compare(below, above)) and compared[1].call == "too close to call":
                left.append(f"{above.entrant.name} against {below.entrant.name}")
        for cell in (cell for cell in workload.cells if cell.status == "too_slow" and "budget" in cell.message):
            left.append(f"{cell.entrant}{problem.at(cell.size) or f' on {workload.name}'}")
    return f"Left undecided by the budget of {run.settings.budget:g} s: {'; '.join(dict.fromkeys(left))}." * bool(left)


def crossover_notes(problem: ProblemResult, workload: WorkloadResult) -> list[str]:
    return [each.text for each in crossover_texts(problem, workload)]


def crossover_texts(problem: ProblemResult, workload: WorkloadResult) -> list[Text]:
    """Return the crossovers where the fastest changes, and then those of the user's entrants."""
    field, yours = standings(problem, workload), {each.name for each in problem.entrants if not each.own}

    @cache
    def fastest_at(size: int) -> str:
        return standings(problem, workload, size)[0].entrant.name

    found = crossovers_in(field)
    leading = [each for each in found if (fastest_at(each.low), fastest_at(each.high)) == each[:2]]
    shown = [*leading, *(each for each in found if each not in leading and not yours.isdisjoint(each[:2]))]
    notes = [Text(each.describe(problem.size_name), entrants=each[:2]) for each in shown[:_MOST_CROSSOVERS]]
    others = Text(
        f"There are {len(shown) - len(notes):,} more crossovers.", entrants=[each.entrant.name for each in field]
    )
    return notes + [others] * (len(shown) > len(notes))
