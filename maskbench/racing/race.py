"""Check the entrants of each problem, then measure those that may race, saving as it goes."""

import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, product
from typing import Literal, TypeVar

import msgspec

from maskbench.analysis.ranking import standings
from maskbench.checking.cases.case import Case
from maskbench.checking.check import DEFAULT_LIMIT, Options, run_trials
from maskbench.checking.ruling.evidence import result_of
from maskbench.checking.ruling.in_place import changes_its_input_unlike_others
from maskbench.checking.ruling.sources import Sources, open_sources
from maskbench.checking.ruling.trials import Trial
from maskbench.drawing.recipes import Recipe
from maskbench.effort import Effort
from maskbench.entrants.entrant import Entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.profiling.calls import count_calls
from maskbench.racing.compared import Ladder, TwoNames, compared_groups
from maskbench.racing.contest import MOST_ROUNDS
from maskbench.racing.deciding import time_until_decided
from maskbench.racing.false_times import withhold_false_times
from maskbench.racing.ladder import climb
from maskbench.racing.load import Clocks
from maskbench.racing.profiles import add_profiles
from maskbench.racing.provenance import new_results
from maskbench.racing.remembering import Observations, start_up
from maskbench.racing.sets import time_in_sets
from maskbench.results import (
    AnswerMap,
    Cell,
    Claim,
    EntrantResult,
    ProblemResult,
    Results,
    Settings,
    Threads,
    Work,
    WorkloadResult,
)
from maskbench.results.verdicts import CheckResult
from maskbench.supervising.worker import Worker
from maskbench.system.capacity import thread_count, usable_cores
from maskbench.system.threads import users_thread_variables
from maskbench.system.tools import scratch_folder, several_at_once
from maskbench.text.wording import input_text, value_text
from maskbench.transport.answers import UNKNOWN, as_json_value
from maskbench.transport.records import raised_by

_MOST_COUNTED_CALLS = 2_000_000  # which the profiler follows in about ten seconds
_COLD_STARTS = 3  # the fewest whose median drops an outlier
_CHECKS_SHARE = 0.3  # of a budget; the race needs the larger part, since it repeats every call
_SECONDS_BETWEEN_SAVES = 2  # the most finished work that an interrupt loses; a save takes longer than many a set
_EXAMPLE_SIZE = 3  # small enough to work out in one's head
_NAMES_A_HELPER = re.compile(r"\.\./?_[a-z]")
_HELPER_SUFFIXES = (".hpp", ".pyx", ".py")
_SURELY_PAST_THE_LIMIT = 1.5  # times; a projection errs low, and this allows for noise in the times that it rests on

Stored = TypeVar("Stored")
Field = tuple[LoadedProblem, list[Entrant]]  # who races on a problem
Stage = Literal["check", "race", "profiles"]
Step = Callable[[str], None]  # announces the next step


def _settings_of(effort: Effort, threads: int) -> Settings:
    """Return what a results file stores of the effort."""
    limit, longest_call = effort.call_limit, effort.longest_projected_call
    return Settings(effort.is_full, threads, limit, MOST_ROUNDS, effort.most_sets, effort.budget, longest_call)


def count_steps(fields: Sequence[Field], effort: Effort) -> int:
    """Return how many steps a race will announce, for its progress bar."""
    ladders = (workload for problem, _ in fields for workload in problem.workloads.values())
    return 3 * len(fields) + sum(len(each.full_sizes if effort.is_full else each.sizes) for each in ladders)


def race(
    fields: Sequence[Field],
    effort: Effort,
    save: Callable[[Results], None] = lambda run: None,
    step: Step = lambda text: None,
    on_done: Callable[[Results, ProblemResult], None] = lambda run, problem: None,
    started: float | None = None,
    known: list[Case] | None = None,
    last_stage: Stage = "race",
) -> Results:
    """Check and race each field in turn, and return the results.

    A budget counts from `started` on the monotonic clock, or else from now. `known` are the cases of a problem that
    races on those alone.
    """
    end = (started or time.monotonic()) + (effort.budget or math.inf)
    optional = {each.header.requires for _, entrants in fields for each in entrants if each.header.requires}
    threads = next((problem.threads for problem, _ in fields if problem.threads), thread_count())
    run = new_results(_settings_of(effort, threads), optional)
    toolchains = {each.file.toolchain for _, entrants in fields for each in entrants if each.file.toolchain}
    run.libraries |= dict(each.partition(" ")[::2] for each in sorted(toolchains))
    save(run)
    for done, (problem, entrants) in enumerate(fields):
        run.problems.append(
            record := ProblemResult(problem.name, problem.title, problem.statement, problem.size_name, problem.growth)
        )
        seconds = (end - time.monotonic()) / (len(fields) - done)
        limit = DEFAULT_LIMIT if problem.has_general_reference else 3 * effort.call_limit
        next_save = 0.0
        with open_sources(problem, min(limit, max(1, _CHECKS_SHARE * seconds)), known) as sources:
            for _ in _race_problem(sources, entrants, record, effort, last_stage, step, time.monotonic() + seconds):
                if time.monotonic() > next_save:
                    save(run)
                    next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES
        save(run)
        on_done(run, record)
    run.complete = True
    save(run)
    return run


def _race_problem(
    sources: Sources,
    entrants: list[Entrant],
    record: ProblemResult,
    effort: Effort,
    last_stage: Stage,
    step: Step,
    end_by: float,
) -> Iterator[None]:
    """Check and race one problem. This fills in the record, and yields whenever there is more to save."""
    problem = sources.problem
    step(f"{record.name}: checking")
    check_by = time.monotonic() + _CHECKS_SHARE * (end_by - time.monotonic())
    trials = run_trials(
        sources,
        entrants,
        Options(
            max(DEFAULT_LIMIT, effort.call_limit), sources.known, end_by=check_by, keeps_workers=True, effort=effort
        ),
    )
    entrants = [trial.entrant for trial in trials]
    record.entrants = [_describe(trial.entrant, result_of(trial, sources.reference.why_silent)) for trial in trials]
    for trial, entry in zip(trials, record.entrants, strict=True):
        entry.changes_input = changes_its_input_unlike_others(trial, trials)
    if any(entrant.policy.has_the_users_threads for entrant in entrants):
        variables = {} if problem.threads else users_thread_variables()
        record.threads = Threads(problem.threads, len(usable_cores()), variables)
    record.example, record.story = _example(sources), list(problem.story)
    record.claims = _stored(list(problem.claims()), list[Claim])
    has_kernel = any(_NAMES_A_HELPER.search(each.source) for each in entrants)
    helpers = sorted(problem.folder.glob("_[a-z]*")) if problem.folder and has_kernel else []
    record.helper_sources = {each.name: each.read_text("utf-8") for each in helpers if each.suffix in _HELPER_SUFFIXES}
    yield
    if last_stage == "check":
        return
    racing = {t.worker: entry for t, entry in zip(trials, record.entrants, strict=True) if _may_race(t, sources)}
    for trial, entry in zip(trials, record.entrants, strict=True):
        if trial.entrant.policy.has_three_times and trial.worker in racing:
            entry.startup_seconds = trial.worker.process.startup_seconds
        trial.worker.limit = effort.call_limit
        trial.worker.process.stop_auditing()
        if trial.worker not in racing:
            trial.worker.close()
    started = several_at_once(start_up, [trial for trial in trials if trial.worker in racing and problem.workloads])
    yield from _time_workloads(sources, {each.trial.worker: each for each in started}, record, effort, step, end_by)
    for worker, entry in racing.items():
        if worker.entrant.file.form:
            entry.cold_seconds = worker.process.compiling_seconds or None

    step(f"{record.name}: counting work" + (" and cold starts" if effort.is_full else ""))
    if time.monotonic() < end_by:
        _count_work(problem, record, racing, effort)
    if last_stage == "profiles" and problem.workloads:
        add_profiles(problem, {worker.entrant: entry for worker, entry in racing.items()}, effort, end_by)
    if problem.answer_map:
        record.answer_map = _stored(problem.answer_map(), AnswerMap)
    yield
    for worker, entry in racing.items() if effort.is_full else []:
        if time.monotonic() < end_by:
            entry.cold_seconds = _cold_start(problem, worker.entrant)
            yield


def _time_workloads(
    sources: Sources,
    observed: dict[Worker, Observations],
    record: ProblemResult,
    effort: Effort,
    step: Step,
    end_by: float,
) -> Iterator[None]:
    """Climb each workload's sizes, and then time the compared sizes in sets. This yields when there is more to save."""
    longest_calls = {worker: _longest_call(worker.entrant, record, effort) for worker in observed}
    ladders: list[Ladder] = []
    raising = {
        call.case.name for each in observed.values() for call in each.trial.calls if raised_by(call.outcome.answer)
    }
    for name, workload in sources.problem.workloads.items():
        if sources.problem.has_named_inputs and name in raising:
            continue
        record.workloads.append(result := WorkloadResult(name, workload.description, workload.ranked_size, [], 0))
        ladders.append(ladder := [])
        announce = partial(_announce_size, step, f"{record.name}, {name}", record.size_name)
        for contest in climb(workload, observed, sources, effort, end_by, longest_calls, announce):
            ladder.append(contest)
            result.cells += contest.cells.values()
            result.repeated += contest.repeated.cells.values() if contest.repeated else ()
            if all(each.is_inside_limits for each in ladder):
                result.judged_up_to = contest.size
            yield
    for worker in observed:
        worker.process.release_memory()
    step(f"{record.name}: timing the ranked size in sets")
    repeats = [[contest.repeated for contest in ladder if contest.repeated] for ladder in ladders]
    clocks, contests = Clocks(), [contest for ladder in (*ladders, *repeats) for contest in ladder]
    # In a gate, a repeated call is still a true time where a first one is not.
    withhold_false_times([each for each in contests if not (effort.factor and each.first)])
    if effort.factor:
        functions = (each for each in observed if each.entrant.policy.has_three_times and effort.times_start_up)
        start_ups = {worker: Cell(worker.entrant.name, 1, "unverified") for worker in functions}
        record.start_ups = list(start_ups.values())
        sets = time_until_decided(contests, start_ups, effort, clocks)
    else:
        compared = compared_groups([*ladders, *filter(None, repeats)], list(_pairs_in_the_report(record)), effort)
        sets = time_in_sets(compared, effort, end_by, clocks)
    for _ in sets:
        record.others_load = clocks.others_share()
        yield


def _pairs_in_the_report(record: ProblemResult) -> Iterator[TwoNames]:
    """Yield the pairs that the report will compare: the story's steps, the claims, and the headline."""
    yield from pairwise(record.story)
    yield from ((claim.subject, claim.other) for claim in record.claims if claim.rule == "faster")
    for field in (standings(record, workload) for workload in record.workloads):
        plain = [each.entrant.name for each in field if each.is_plain_python]
        yield from product(plain[:1], (each.entrant.name for each in field[:2]))  # either may turn out the fastest


def _longest_call(entrant: Entrant, record: ProblemResult, effort: Effort) -> float:
    """Return the longest projected call that the entrant is still tried on.

    A claim about time-outs needs a real one, and so has no bound.
    """
    is_claimed = any(each.rule == "times_out" and entrant.name in (each.subject, each.other) for each in record.claims)
    if effort.is_full or entrant.policy.races_when_slow or is_claimed:
        return math.inf
    return effort.longest_projected_call or _SURELY_PAST_THE_LIMIT * effort.call_limit


def _example(sources: Sources) -> str:
    """Return the problem's own example as text, or else a small generated input with the reference's answer."""
    problem = sources.problem
    args, answer = problem.example or ((), UNKNOWN)
    if not args and problem.has_general_reference and problem.draw:
        recipe = Recipe(min(max(_EXAMPLE_SIZE, problem.least_size), problem.first_workload.ranked_size))
        args = problem.draw(recipe).args
        answer = sources.settle(Case(args, recipe=recipe), {}).case.expected
    if answer is UNKNOWN:
        return ""
    named = (
        f"{p.name} = {value_text(as_json_value(value), 80)}" for p, value in zip(problem.parameters, args, strict=False)
    )
    return f"{', '.join(named) or input_text(as_json_value(args), 80)} gives {value_text(as_json_value(answer), 80)}"


def _announce_size(step: Step, label: str, size_name: str, size: int) -> None:
    step(f"{label}: {size_name} {size:,}" if size_name else label)


def _stored(value: object, kind: type[Stored]) -> Stored:
    """Return the same data, in the results format's own type."""
    return msgspec.convert(value, kind, from_attributes=True)


def _may_race(trial: Trial, sources: Sources) -> bool:
    """Return whether the entrant passed its check, or failed only by being slow and is the user's.

    An earlier version that gets an example wrong is still the measure for the other inputs.
    """
    excused = ["timeout", "memory"] if trial.entrant.policy.races_when_slow else []
    excused += ["wrong"] if trial.entrant.policy.is_earlier and sources.earlier.is_trusted else []
    return trial.verdict in ("ok", "unverified", "not_checked", *excused) and not trial.obstacle


def _describe(entrant: Entrant, checked: CheckResult) -> EntrantResult:
    header = entrant.header
    return EntrantResult(
        name=entrant.name,
        own=not entrant.policy.shown_as_yours,
        summary=header.summary,
        description=header.description,
        technique=header.technique,
        backend=header.backend,
        time=header.time,
        memory=header.memory,
        threads=thread_count() if header.threaded else 1,
        source=entrant.source,
        check=checked,
        requires=header.requires or "",
    )


def _count_work(
    problem: LoadedProblem, record: ProblemResult, racing: dict[Worker, EntrantResult], effort: Effort
) -> None:
    """Count each Python entrant's calls and states on one input, for the report's table of work done."""
    if problem.counted_size is None:
        return
    args = problem.first_workload.inputs(problem.counted_size)[-1]
    record.counted_input = input_text(args, 40)

    def count(worker: Worker) -> None:
        worker.limit, worker.process.core = 3 * effort.call_limit, None
        work = count_calls(worker, args, _MOST_COUNTED_CALLS).work
        racing[worker].work = _stored(work, Work) if work and work.calls and work.finished else None

    several_at_once(count, [worker for worker in racing if worker.entrant.in_python])


def _cold_start(problem: LoadedProblem, entrant: Entrant) -> float | None:
    """Return the median time to import it and answer a small input, in a new process with an empty Numba cache."""
    workload = problem.first_workload
    times = []
    for _ in range(_COLD_STARTS):
        with (
            scratch_folder() as cache,
            Worker(problem, entrant, 120, {"NUMBA_CACHE_DIR": str(cache)}) as worker,
        ):
            outcomes = worker.load(), worker.check(workload.inputs(workload.sizes[0])[0], fresh=True)
        if any(outcome.verdict != "ok" for outcome in outcomes):
            return None
        times.append(sum(outcome.seconds for outcome in outcomes))
    return sorted(times)[_COLD_STARTS // 2]


def found_fault(run: Results) -> bool:
    """Return whether an entrant failed its check, or went wrong further up a ladder."""
    for problem in run.problems:
        cells = (cell for workload in problem.workloads for cell in workload.cells)
        if any(e.check.is_fault for e in problem.entrants) or any(c.fault for c in cells):
            return True
    return False
