"""Rule on the answers that nothing was known about when they were given, now that everyone has answered."""

from collections import defaultdict
from operator import methodcaller

from maskbench.checking.cases.case import Case, CaseKey
from maskbench.checking.cases.shrinking import shrink
from maskbench.checking.ruling.sources import Sources, answers_of, difference_among
from maskbench.checking.ruling.trials import Call, Trial, gives_another_answer, passes

Answered = list[tuple[Trial, Call]]  # on one input


def settle_trials(sources: Sources, trials: list[Trial]) -> None:
    """Rule on the open answers, from the smallest case up. Whoever has failed has no say in the cases that follow."""
    waiting: dict[CaseKey, Answered] = defaultdict(list)
    for trial in trials:
        for call in [] if trial.obstacle else trial.calls:
            if call.passed is None and call.outcome.can_be_compared:
                waiting[call.case.key].append((trial, call))
    for answered in sorted(waiting.values(), key=lambda answered: answered[0][1].case.size(sources.problem)):
        _leave_out_what_varies(sources, answered := _still_in(answered))
        if smaller := _smaller_disagreement(sources, answered):
            _rule(sources, smaller, patient=True)
            # Whoever was right on the smaller input is still to be ruled on for this one.
            for (_, call), (_, smaller_call) in zip(answered, smaller, strict=True):
                call.passed = False if smaller_call.passed is False else None
        if answered := _still_in(answered):
            _rule(sources, answered, patient=False)


def _leave_out_what_varies(sources: Sources, answered: Answered) -> None:
    """Where strict rivals differ, call each again, so that output which varies by itself is not held against them."""
    if sources.problem.level == "strict" and len(answered) > 1 and _differ(sources, answered):
        for trial, call in answered:
            gives_another_answer(trial.worker, call.case, call.outcome)


def _differ(sources: Sources, calls: Answered) -> bool:
    answers = answers_of({trial.entrant: call.outcome for trial, call in calls})
    if len(answers) < len(calls):
        return False
    found = difference_among(sources.problem, calls[0][1].case, list(answers.values()))
    return found is not None and found.is_certain


def _still_in(answered: Answered) -> Answered:
    return [(trial, call) for trial, call in answered if call.passed is None and not _has_failed_before(trial, call)]


def _has_failed_before(trial: Trial, call: Call) -> bool:
    if trial.failure is None:
        return False
    *before, last = trial.up_to_first_failure
    failed_on_a_listed_case = last.passed is False  # and not by a rule, or on an input that was found later
    return not (failed_on_a_listed_case and call in before)


def _rule(sources: Sources, answered: Answered, patient: bool) -> None:
    outcomes = {trial.entrant: call.outcome for trial, call in answered}
    case, disagreement, doubt, _ = sources.settle(answered[0][1].case, outcomes, patient)
    for trial, call in answered:
        if disagreement:
            cause = f"The answers differ, and nothing can say which is right: {disagreement}."
            call.outcome.faults["disagreement"] = cause
        call.doubt = doubt
        call.case, call.passed = case, passes(sources.problem, trial.entrant, case, call.outcome)
        if call.passed is False:
            sources.reference.confirm_deterministic(case, trial.entrant, call.outcome)
            trial.failure = call


def _smaller_disagreement(sources: Sources, answered: Answered) -> Answered | None:
    """Return the entrants' calls on a smaller input that they differ on.

    It may be small enough for the reference to decide, and is easier to read in any case.
    """
    if len(answered) < 2 or not (answered[0][1].case.recipe and _differ(sources, answered)):
        return None

    def disagreement_on(candidate: Case) -> Answered | None:
        for in_a_new_fork in (False, True):  # most candidates agree, and only one that does not is worth forks
            check = methodcaller("check", candidate.args, fresh=True, in_a_new_fork=in_a_new_fork)
            if not _differ(sources, calls := [(trial, Call(candidate, check(trial.worker))) for trial, _ in answered]):
                return None
        return calls

    return shrink(sources.problem, answered[0][1].case, disagreement_on)
