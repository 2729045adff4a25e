"""The rules that a policy adds to giving right answers.

worker/runners/python_functions.py looks for the other faults of purity.
"""

from maskbench.checking.cases.case import Case
from maskbench.checking.ruling.trials import Call, Trial, is_nothing
from maskbench.protocol.outcome import Outcome
from maskbench.supervising.worker import Worker
from maskbench.transport.records import raised_by

ALWAYS_RAISES = "it raises on every input"
_LEAST_SECONDS_TO_TELL = 0.002  # a shorter first call may be slow through cold caches alone
_MEMO_SPEED_UP = 50  # far more than warm caches give


def apply_rules(worker: Worker, trial: Trial, cases: list[Case]) -> None:
    """Fail an entrant that never answers, or a Cython variant that keeps state where it cannot be seen."""
    if first := _first_if_it_always_raises(worker, trial, cases):
        trial.obstacle = Outcome("crash", message=f"{ALWAYS_RAISES}\n{first.outcome.answer.raised.traceback}")
        trial.calls = [failure := Call(first.case, trial.obstacle)]
        trial.failure = failure
    if trial.failure or not trial.calls or trial.problem.answers != "returned":
        return
    if all(is_nothing(call.outcome) for call in trial.calls if not raised_by(call.outcome.answer)):
        looked_at = (
            "only what is returned is compared" if worker.problem.has_types else "leaves its arguments as they were"
        )
        trial.obstacle = Outcome("broken", message=f"it always returns None, and {looked_at}")
    elif worker.entrant.policy.must_be_pure and worker.entrant.header.backend == "cython":
        slowest = max(trial.calls, key=lambda call: call.outcome.cost)
        if _keeps_a_memo(worker, slowest):
            faults = {"state_survives": "a repeated call takes next to no time, so state survives a call"}
            trial.failure = Call(slowest.case, Outcome(answer=slowest.outcome.answer, faults=faults))


def _first_if_it_always_raises(worker: Worker, trial: Trial, cases: list[Case]) -> Call | None:
    """Return its first call if it raises on every case. Exceptions may be answers, but not all of them."""
    calls = [call for call in trial.calls if not call.case.is_empty]
    if trial.problem.has_types or not (trial.calls and all(raised_by(call.outcome.answer) for call in calls)):
        return None
    tried = {call.case.key for call in calls}
    for case in (case for case in cases if case.key not in tried and not case.is_empty):
        calls.append(Call(case, worker.check(case.args)))
        if not raised_by(calls[-1].outcome.answer):
            return None
    return next(iter(calls), None)


def _keeps_a_memo(worker: Worker, first: Call) -> bool:
    """Return whether a repeated call is all but free, as with a memo in a C variable that the snapshot cannot see."""
    args = first.case.args
    if not _looks_remembered(first.outcome.cpu_seconds, worker.check(args).cpu_seconds):
        return False
    worker.load()  # once more in a new process, in case the first call was slow by chance
    return _looks_remembered(worker.check(args).cpu_seconds, worker.check(args).cpu_seconds)


def _looks_remembered(first_cost: float, repeat_cost: float) -> bool:
    return first_cost > _LEAST_SECONDS_TO_TELL and repeat_cost < first_cost / _MEMO_SPEED_UP
