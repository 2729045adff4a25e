"""Tell a function that works in place, as `list.sort` does, from one that changes its input on the way."""

from dataclasses import replace
from itertools import islice
from typing import Any

from maskbench.checking.cases.case import Case
from maskbench.checking.ruling.trials import Trial
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.runnables import PickledFunction
from maskbench.problems.loaded import LoadedProblem
from maskbench.supervising.worker import Worker
from maskbench.transport.records import CallRecord, Change

_SECONDS = 1.0  # these calls are made again in the check, so they are kept short
_MOST_CHANGES_TRIED = 20  # each is a request to the problem's process


def in_place_form(worker: Worker, cases: list[Case]) -> Entrant:
    """Return the entrant, marked as working in place if it returns None on each case that it has time for."""
    entrant = worker.entrant
    if (
        worker.problem.has_types
        or worker.problem.answers != "returned"
        or not isinstance(entrant.runnable, PickledFunction)
    ):
        return entrant
    spent, has_returned = 0.0, False
    for case in (case for case in cases if not case.is_empty):
        outcome = worker.check(case.args)
        if outcome.verdict != "ok":
            break
        if not (outcome.can_be_compared and (outcome.answer.raised or outcome.answer.returned_none)):
            return entrant
        spent, has_returned = spent + outcome.cost, has_returned or outcome.answer.returned_none
        if spent > _SECONDS:
            break
    return replace(entrant, runnable=replace(entrant.runnable, works_in_place=True)) if has_returned else entrant


def changes_its_input_unlike_others(trial: Trial, trials: list[Trial]) -> bool:
    """Return whether the entrant changes its arguments, beside giving an answer, where another does otherwise."""
    problem = trial.problem
    changes = [(call.case.key, change) for call in trial.calls if (change := _change_in(call.outcome.answer))]
    if not changes or getattr(trial.entrant.runnable, "works_in_place", False):
        return False
    others = [{call.case.key: call.outcome.answer for call in each.calls} for each in trials if each is not trial]
    for key, change in islice(reversed(changes), _MOST_CHANGES_TRIED):
        theirs = [_change_in(answers[key]) for answers in others if key in answers]
        if _differ(problem, change.after, change.before) and any(
            each is None or _differ(problem, change.after, each.after) for each in theirs
        ):
            return True
    return False


def _change_in(answer: Any) -> Change | None:
    return answer.change if isinstance(answer, CallRecord) else None


def _differ(problem: LoadedProblem, first: Any, second: Any) -> bool:
    assert problem.compare_inputs
    found = None if first == second else problem.compare_inputs(first, second)
    return found is not None and found.is_certain
