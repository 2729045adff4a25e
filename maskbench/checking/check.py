"""The one check, for every kind of entrant."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from maskbench.catalogue.entrant import Entrant
from maskbench.checking import diagnosis
from maskbench.checking.agreement import Referee, settle_trials
from maskbench.checking.cases import Case
from maskbench.checking.conformance import check_variant, conformance_cases
from maskbench.checking.judging import judge_cases, judge_solution
from maskbench.checking.trials import Trial
from maskbench.contract import Problem
from maskbench.contract.resources import thread_count
from maskbench.results.verdicts import Checked
from maskbench.worker.supervisor import Worker

DEFAULT_LIMIT = 10.0
_MOST_AT_ONCE = 4

OnDone = Callable[[str], None]


def check(
    problem: Problem,
    entrants: Sequence[Entrant],
    limit: float = DEFAULT_LIMIT,
    known: list[Case] | None = None,
    on_done: OnDone = lambda name: None,
) -> list[Checked]:
    """Against the known cases if they are given, or else the problem's own."""
    trials: dict[Entrant, Trial] = {}
    with Referee(problem, max(limit, DEFAULT_LIMIT)) as referee:
        for is_judged, try_group in ((False, _check_variants), (True, _judge_solutions)):
            if group := [each for each in entrants if each.policy.is_judged == is_judged]:
                tried = try_group(referee, group, limit, known, on_done)
                settle_trials(referee, tried)
                trials.update(zip(group, tried, strict=True))
    for trial in trials.values():
        if trial.failure and trial.result.verdict == "wrong":
            case, outcome = trial.failure
            trial.result.diagnosis += diagnosis.of_answer(case.expected, outcome.answer)
    return [trials[each].result for each in entrants]


def _check_variants(
    referee: Referee, variants: list[Entrant], limit: float, known: list[Case] | None, on_done: OnDone
) -> list[Trial]:
    cases = known or conformance_cases(referee.problem)

    def check_one(entrant: Entrant) -> Trial:
        with Worker(referee.problem, entrant, limit) as worker:
            trial = check_variant(worker, cases)
        on_done(entrant.name)
        return trial

    pool = ThreadPoolExecutor(min(thread_count(), _MOST_AT_ONCE))
    try:
        return list(pool.map(check_one, variants))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _judge_solutions(
    referee: Referee, solutions: list[Entrant], limit: float, known: list[Case] | None, on_done: OnDone
) -> list[Trial]:
    """One at a time, since their verdicts and diagnoses rest on timings."""
    cases, trials = known or judge_cases(referee), []
    for entrant in solutions:
        with Worker(referee.problem, entrant, limit) as worker:
            trials.append(judge_solution(worker, cases, referee, every_case=bool(known)))
        on_done(entrant.name)
    return trials
