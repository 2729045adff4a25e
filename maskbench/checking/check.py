"""The one check: holds an entrant to a list of cases, smallest first, and stops at the first that fails."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from maskbench import catalogue
from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.solving import solver
from maskbench.checking import diagnosis
from maskbench.checking.cases import Case, conformance_cases, in_order
from maskbench.checking.referee import Referee
from maskbench.contract import Args, Problem
from maskbench.contract.resources import thread_count
from maskbench.results.verdicts import Checked, Finding
from maskbench.worker.outcome import Outcome
from maskbench.worker.supervisor import Worker

DEFAULT_LIMIT = 10.0
_NARROWING_SECONDS = 10
_QUICK_CASES_LIMITS = 2.5  # a slow solution moves on to the hardest cases after this many time limits


@dataclass
class _Trial:
    entrant: Entrant
    result: Checked
    failed: Case | None = None
    unsettled: dict[int, Any] = field(default_factory=dict)  # answers that await the other variants', by case


def check(
    entrants: Sequence[Entrant],
    limit: float = DEFAULT_LIMIT,
    known: list[Case] | None = None,
    on_done: Callable[[str], None] = lambda name: None,
) -> list[Checked]:
    """Check entrants of one problem: against the known cases if given, or else the problem's own."""
    name = entrants[0].problem
    problem = catalogue.load_problem(name)
    own_cases = (known or conformance_cases(problem)) if any(each.own for each in entrants) else []
    judged = cache(lambda: _judge_cases(name, problem))

    def attempt(entrant: Entrant) -> _Trial:
        cases = own_cases if entrant.own else known or judged()
        trial = _try_cases(problem, entrant, cases, limit, hurry=not entrant.own and not known)
        if trial.failed and not entrant.own:
            trial = trial if known else _narrow(problem, trial, limit)
            assert trial.failed
            trial.result.diagnosis += diagnosis.of_solution(
                problem,
                entrant,
                trial.failed,
                trial.result,
                limit,
                lambda: _try_cases(problem, entrant, cases, limit).failed,
            )
        on_done(entrant.name)
        return trial

    # Users' files go one at a time, since their verdicts and diagnoses rest on timings.
    pool = ThreadPoolExecutor(min(thread_count(), 4))
    try:
        own = iter(list(pool.map(attempt, [each for each in entrants if each.own])))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    trials = [next(own) if each.own else attempt(each) for each in entrants]
    _compare_with_others(name, trials, own_cases, limit)
    for trial in trials:
        if trial.result.verdict == "wrong" and trial.result.got != trial.result.expected:
            trial.result.diagnosis += diagnosis.of_answer(trial.result.expected, trial.result.got)
    return [trial.result for trial in trials]


def _with_answers(name: str, inputs: Iterable[Args], fresh: bool = False) -> Iterator[Case]:
    solve = solver(name)
    return (Case(args, solve(*args), fresh) for args in inputs)


def _judge_cases(name: str, problem: Problem) -> list[Case]:
    quick = in_order(problem, _with_answers(name, problem.judge.inputs()))
    return quick + in_order(problem, _with_answers(name, problem.judge.hardest(), fresh=True))


def takes(problem: Problem, entrant: Entrant, args: Args) -> bool:
    """Whether a user's file is meant for this input: one written for a single item has its own judge's limit."""
    per_item = problem.judge.per_item
    return not per_item or not entrant.entry.endswith(per_item[0]) or max(args[0], default=0) <= per_item[1]


def _try_cases(problem: Problem, entrant: Entrant, cases: Iterable[Case], limit: float, hurry: bool = False) -> _Trial:
    trial = _Trial(entrant, Checked(entrant.problem, entrant.name))
    result, slowest = trial.result, (0.0, Case(()))
    with Worker(entrant, limit) as worker:
        loaded = worker.load()
        if loaded.verdict != "ok":
            result.verdict, result.message = loaded.verdict, loaded.message
            return trial
        deadline = time.monotonic() + _QUICK_CASES_LIMITS * max(limit, DEFAULT_LIMIT) if hurry else math.inf
        past_its_range = False
        for index, case in enumerate(cases):
            if entrant.own:
                skip = problem.size_of(*case.args) > entrant.header.comfortable_size
            else:
                late = not case.fresh and time.monotonic() > deadline
                skip = (
                    late
                    or not takes(problem, entrant, case.args)
                    or (past_its_range and not problem.judge.allows(*case.args))
                )
            outcome = None if skip else worker.check(case.args, case.fresh)
            if outcome is None or _excused(problem, entrant, case, outcome):
                past_its_range |= outcome is not None
                result.skipped += 1
                continue
            result.cases += 1
            if outcome.verdict != "ok" or outcome.faults or case.expected not in (None, outcome.answer):
                _fail(trial, case, outcome)
                return trial
            if case.expected is None:
                trial.unsettled[index] = outcome.answer
            slowest = max(slowest, (outcome.cpu_seconds, case), key=lambda pair: pair[0])
        if entrant.own and entrant.header.backend == "cython" and _remembers(worker, *slowest):
            faults = {"state_survives": "a repeated call takes next to no time, so state survives a call"}
            _fail(trial, slowest[1], Outcome(answer=worker.check(slowest[1].args).answer, faults=faults))
    return trial


def _excused(problem: Problem, entrant: Entrant, case: Case, outcome: Outcome) -> bool:
    """Past the judge's limits, a variant may refuse, and a user's file may give out. Neither may be wrong."""
    gave_up = outcome.verdict == "out_of_range" if entrant.own else outcome.verdict != "ok"
    return gave_up and not problem.judge.allows(*case.args)


def _fail(trial: _Trial, case: Case, outcome: Outcome) -> None:
    trial.failed, result = case, trial.result
    result.verdict = "wrong" if outcome.verdict == "ok" else outcome.verdict
    result.input, result.expected, result.got = list(case.args), case.expected, outcome.answer
    result.message = outcome.message or None
    result.diagnosis = [Finding(code, message) for code, message in outcome.faults.items()]


def _remembers(worker: Worker, first_seconds: float, case: Case) -> bool:
    """A C variable is hidden from the snapshot, but a memo kept in one makes a repeated call all but free."""

    def far_cheaper(first: float) -> bool:
        return first > 0.002 and worker.check(case.args).cpu_seconds < first / 50

    if not far_cheaper(first_seconds):
        return False
    worker.load()  # once more in a new process, in case the first call was slow by chance
    return far_cheaper(worker.check(case.args).cpu_seconds)


def _narrow(problem: Problem, trial: _Trial, limit: float) -> _Trial:
    """The cases are a sample of what the judge allows, so look for a smaller failure among the rest."""
    assert trial.failed
    if trial.result.verdict not in ("wrong", "crash"):
        return trial
    name, failed = trial.entrant.problem, problem.order(*trial.failed.args)
    tried = {repr(args) for args in problem.judge.inputs()}
    deadline = time.monotonic() + _NARROWING_SECONDS
    earlier = (
        args
        for args in problem.judge.every_input()
        if problem.order(*args) < failed and repr(args) not in tried and time.monotonic() < deadline
    )
    smaller = _try_cases(problem, trial.entrant, _with_answers(name, earlier, fresh=True), limit)
    smaller.result.cases = trial.result.cases = smaller.result.cases + trial.result.cases
    return smaller if smaller.result.verdict in ("wrong", "crash") else trial


def _compare_with_others(name: str, trials: list[_Trial], cases: list[Case], limit: float) -> None:
    with Referee(name, limit) as referee:
        # Largest first, so that the last failure recorded is the smallest.
        for index in sorted({index for trial in trials for index in trial.unsettled}, reverse=True):
            answered = [trial for trial in trials if index in trial.unsettled]
            agreed = referee.settle(cases[index].args, {trial.entrant: trial.unsettled[index] for trial in answered})
            disputed = len({trial.unsettled[index] for trial in answered}) > 1
            for trial in answered:
                if agreed is None and not disputed:
                    trial.result.cases -= 1
                    trial.result.skipped += 1
                elif trial.unsettled[index] != agreed:
                    message = "the variants disagree, with no majority" if agreed is None else ""
                    _fail(
                        trial, Case(cases[index].args, agreed), Outcome(answer=trial.unsettled[index], message=message)
                    )
