"""Judge a user's solution as an online judge would, then find a small failure and its cause."""

import math
import time
from collections.abc import Iterable, Iterator

from maskbench.checking import diagnosis
from maskbench.checking.agreement import Referee
from maskbench.checking.cases import Case, in_order
from maskbench.checking.trials import Trial, try_cases
from maskbench.contract import Args
from maskbench.worker.supervisor import Worker

_NARROWING_SECONDS = 10
_LEAST_QUICK_SECONDS = 25
_QUICK_LIMITS = 2.5  # a slow solution moves on to the hardest cases after this many time limits


def judge_cases(referee: Referee) -> list[Case]:
    problem = referee.problem
    quick = in_order(problem, _with_answers(referee, problem.judge.inputs(), fresh=False))
    return quick + in_order(problem, _with_answers(referee, problem.judge.hardest(), fresh=True))


def _with_answers(referee: Referee, inputs: Iterable[Args], fresh: bool) -> Iterator[Case]:
    return (Case(args, referee.trusted_answer(args), fresh) for args in inputs)


def judge_solution(worker: Worker, cases: list[Case], referee: Referee, every_case: bool) -> Trial:
    """With `every_case`, the cases are the user's own: none is left out for time, and no other is tried."""
    quick_seconds = math.inf if every_case else max(_LEAST_QUICK_SECONDS, _QUICK_LIMITS * worker.limit)
    trial = try_cases(worker, cases, quick_seconds)
    if trial.failure and not every_case:
        trial = _narrow(worker, trial, referee)
    if trial.failure:
        trial.result.diagnosis += diagnosis.of_solution(worker, trial.failure[0], trial.result.verdict, cases)
    return trial


def _narrow(worker: Worker, trial: Trial, referee: Referee) -> Trial:
    """The cases are a sample of what the judge allows, so look for a smaller failure among the rest."""
    assert trial.failure
    if trial.result.verdict not in ("wrong", "crash"):
        return trial
    problem = worker.problem
    failed, tried = problem.order(*trial.failure[0].args), list(problem.judge.inputs())
    deadline = time.monotonic() + _NARROWING_SECONDS
    earlier = (
        args
        for args in problem.judge.every_input()
        if time.monotonic() < deadline and problem.order(*args) < failed and args not in tried
    )
    smaller = try_cases(worker, _with_answers(referee, earlier, fresh=True))
    smaller.result.cases = trial.result.cases = smaller.result.cases + trial.result.cases
    return smaller if smaller.result.verdict in ("wrong", "crash") else trial
