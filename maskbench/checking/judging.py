"""Judge a user's solution as an online judge would, then find a small failure and its cause."""

import math
import time

from maskbench.checking import diagnosis
from maskbench.checking.cases import Case, in_order
from maskbench.checking.generated import generated_cases
from maskbench.checking.referee import Referee
from maskbench.checking.shrinking import shrink
from maskbench.checking.trials import Trial, answers_rightly, try_cases
from maskbench.contract.answers import UNKNOWN, plain
from maskbench.worker.outcome import Outcome
from maskbench.worker.supervisor import Worker

_NARROWING_SECONDS = 10
_LEAST_QUICK_SECONDS = 25
_QUICK_LIMITS = 2.5  # a slow solution moves on to the hardest cases after this many time limits


def judge_cases(referee: Referee) -> list[Case]:
    """The judge's own inputs, or else generated ones. The examples come after the small ones, which shrink better."""
    problem = referee.problem
    quick = in_order(problem, map(Case, problem.judge.inputs()))
    hardest = in_order(problem, (Case(args, fresh=True) for args in problem.judge.hardest()))
    if quick:
        return list(referee.with_answers(quick + hardest))
    generated = generated_cases(problem) or in_order(problem, map(Case, problem.small_inputs()))
    examples = [Case(args, plain(expected)) for args, expected in problem.edge_cases() if problem.judge.allows(*args)]
    return sorted([*generated, *examples, *hardest], key=lambda case: case.fresh)


def judge_solution(worker: Worker, cases: list[Case], referee: Referee, every_case: bool) -> Trial:
    """With `every_case`, the cases are the user's own: none is left out for time, and no other is tried."""
    quick_seconds = math.inf if every_case else max(_LEAST_QUICK_SECONDS, _QUICK_LIMITS * worker.limit)
    trial = try_cases(worker, referee.with_answers(cases), quick_seconds)
    if trial.failure and trial.result.verdict in ("wrong", "crash") and not every_case:
        trial = shrink_failure(worker, trial, referee) if trial.failure[0].recipe else _narrow(worker, trial, referee)
    if trial.tried and not trial.failure and not trial.has_returned_a_value:
        trial.result.verdict, trial.unsettled = "broken", {}
        trial.result.message = "it always returns None, and only what is returned is compared"
    if trial.failure:
        trial.result.diagnosis += diagnosis.of_solution(worker, trial.failure[0], trial.result.verdict, trial.tried)
    return trial


def shrink_failure(worker: Worker, trial: Trial, referee: Referee) -> Trial:
    assert trial.failure
    verdict = trial.failure[1].verdict

    def fails_likewise(candidate: Case) -> tuple[Case, Outcome] | None:
        [case] = referee.with_answers([candidate])
        outcome = worker.check(case.args, fresh=True)
        is_wrong = case.expected is not UNKNOWN and not answers_rightly(worker.problem, case, outcome)
        return (case, outcome) if outcome.verdict == verdict and (verdict != "ok" or is_wrong) else None

    if smaller := shrink(worker.problem, trial.failure[0], fails_likewise):
        trial.fail(*smaller[1])
    return trial


def _narrow(worker: Worker, trial: Trial, referee: Referee) -> Trial:
    """The cases are a sample of what the judge allows, so look for a smaller failure among the rest."""
    assert trial.failure
    problem = worker.problem
    failed, tried = problem.order(*trial.failure[0].args), list(problem.judge.inputs())
    deadline = time.monotonic() + _NARROWING_SECONDS
    earlier = (
        Case(args, fresh=True)
        for args in problem.judge.every_input()
        if time.monotonic() < deadline and problem.order(*args) < failed and args not in tried
    )
    smaller = try_cases(worker, referee.with_answers(earlier))
    smaller.result.cases = trial.result.cases = smaller.result.cases + trial.result.cases
    return smaller if smaller.result.verdict in ("wrong", "crash") else trial
