"""Find out whether a function works in place, as `list.sort` does, so that its arguments afterwards are its answer."""

from dataclasses import replace

from maskbench.checking.cases.case import Case
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.runnables import PickledFunction
from maskbench.supervising.worker import Worker
from maskbench.transport.answers import as_json_value

_SECONDS = 1.0  # these calls are made again in the check, so they are kept short


def may_work_in_place(worker: Worker) -> bool:
    """Return whether the problem allows it. One with types, or with `accepts`, takes only what is returned."""
    return not (worker.problem.has_types or worker.problem.accepts)


def in_place_form(worker: Worker, cases: list[Case]) -> Entrant:
    """Return the entrant, marked as working in place if it returns None on each case that it has time for."""
    entrant = worker.entrant
    if not (may_work_in_place(worker) and isinstance(entrant.runnable, PickledFunction)):
        return entrant
    spent, has_answered = 0.0, False
    for case in cases:
        outcome = worker.check(case.args)
        if outcome.verdict != "ok":
            break
        if not outcome.can_be_compared or as_json_value(outcome.answer) is not None:
            return entrant
        spent, has_answered = spent + outcome.cost, True
        if spent > _SECONDS:
            break
    return replace(entrant, runnable=replace(entrant.runnable, works_in_place=True)) if has_answered else entrant
