"""Look for a smaller input on which an entrant fails in the same way."""

import time

from maskbench.checking.cases.case import Case
from maskbench.checking.cases.shrinking import shrink
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import Call, ruled_call, try_cases
from maskbench.supervising.worker import Worker

_NARROWING_SECONDS = 10  # a smaller input is a convenience, and worth no more than one call's limit


def smaller_failure(worker: Worker, failure: Call, sources: Sources) -> Call:
    if failure.case.name:
        return failure
    if failure.case.recipe:
        return _shrunk(worker, failure, sources) or failure
    return (_among_the_rest(worker, failure, sources) if worker.entrant.policy.is_judged else None) or failure


def _shrunk(worker: Worker, failure: Call, sources: Sources) -> Call | None:
    def fails_likewise(candidate: Case) -> Call | None:
        [case] = sources.with_answers([candidate], worker.entrant)
        for in_a_new_fork in (False, True):  # most candidates pass, and only one that fails is worth a fork
            outcome = worker.check(case.args, fresh=True, in_a_new_fork=in_a_new_fork)
            call = ruled_call(worker.problem, worker.entrant, case, outcome)
            if call.passed is not False or outcome.verdict != failure.outcome.verdict:
                return None
            if worker.entrant.runnable.starts_afresh:
                break
        return call

    return shrink(worker.problem, failure.case, fails_likewise)


def _among_the_rest(worker: Worker, failure: Call, sources: Sources) -> Call | None:
    """Return a failure on an earlier input, if the judge can list them all. The cases are only a sample of those."""
    problem = worker.problem
    failed, tried = problem.order(*failure.case.args), list(problem.judge.inputs())
    deadline = time.monotonic() + _NARROWING_SECONDS
    earlier = (
        Case(args, fresh=True)
        for args in problem.judge.every_input()
        if time.monotonic() < deadline and problem.order(*args) < failed and args not in tried
    )
    trial = try_cases(worker, sources.with_answers(earlier, worker.entrant))
    return trial.failure if trial.verdict in ("wrong", "crash") else None
