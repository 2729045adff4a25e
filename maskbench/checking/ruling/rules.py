"""The rules that a policy adds to giving right answers.

worker/runners/python_functions.py looks for the other faults of purity.
"""

from maskbench.checking.ruling.trials import Call, Trial, is_nothing
from maskbench.protocol.outcome import Outcome
from maskbench.supervising.worker import Worker

_LEAST_SECONDS_TO_TELL = 0.002  # a shorter first call may be slow through cold caches alone
_MEMO_SPEED_UP = 50  # far more than warm caches give


def apply_rules(worker: Worker, trial: Trial) -> None:
    """Fail an entrant that never answers, or a Cython variant that keeps state where it cannot be seen."""
    if trial.failure or not trial.calls:
        return
    if all(is_nothing(call.outcome) for call in trial.calls):
        looked_at = (
            "leaves its arguments as they were" if not worker.problem.has_types else "only what is returned is compared"
        )
        looked_at = "accepts is given only what is returned" if worker.problem.accepts else looked_at
        trial.obstacle = Outcome("broken", message=f"it always returns None, and {looked_at}")
    elif worker.entrant.policy.must_be_pure and worker.entrant.header.backend == "cython":
        slowest = max(trial.calls, key=lambda call: call.outcome.cost)
        if _keeps_a_memo(worker, slowest):
            faults = {"state_survives": "a repeated call takes next to no time, so state survives a call"}
            trial.failure = Call(slowest.case, Outcome(answer=slowest.outcome.answer, faults=faults))


def _keeps_a_memo(worker: Worker, first: Call) -> bool:
    """Return whether a repeated call is all but free, as with a memo in a C variable that the snapshot cannot see."""
    args = first.case.args
    if not _looks_remembered(first.outcome.cpu_seconds, worker.check(args).cpu_seconds):
        return False
    worker.load()  # once more in a new process, in case the first call was slow by chance
    return _looks_remembered(worker.check(args).cpu_seconds, worker.check(args).cpu_seconds)


def _looks_remembered(first_cost: float, repeat_cost: float) -> bool:
    return first_cost > _LEAST_SECONDS_TO_TELL and repeat_cost < first_cost / _MEMO_SPEED_UP
