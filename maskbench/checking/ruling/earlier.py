"""The earlier version of an entrant as a source of right answers, wherever it is not known to be wrong or unsteady."""

import threading
from typing import Any
from weakref import WeakKeyDictionary

from maskbench.checking.cases.case import Case, CaseKey
from maskbench.checking.ruling.question import Question
from maskbench.checking.ruling.trials import Trial, cost_of, difference_on, gives_another_answer
from maskbench.protocol.outcome import Outcome
from maskbench.transport.answers import UNKNOWN

UNSTEADY = "it gives two answers to one input"
_CASES_ASKED_AGAIN = 8  # answers that depend on a clock or on chance differ on nearly every case, so a few will show it

_RESTARTS = 3  # a named input has no neighbours to show that, and a yes or no may come out the same by chance


class EarlierVersion:
    """Knows no answer until it is given the earlier version's trial."""

    def __init__(self) -> None:
        self.trial: Trial | None = None
        self._outcomes: WeakKeyDictionary[CaseKey, Outcome] = WeakKeyDictionary()
        self._has_timed_out = False
        self._lock = threading.Lock()

    @property
    def is_trusted(self) -> bool:
        """Return whether it decides where nothing else does.

        An example that it gets wrong excuses that input alone. A fault that the reference finds may be anywhere.
        """
        if self.trial is None:
            return False
        failure = self.trial.failure if self.trial.verdict == "wrong" else None
        return failure is None or (failure.case.source == "known answers" and not failure.outcome.faults)

    def take(self, trial: Trial) -> None:
        """Take this trial's answers. A crash or a time-out on one input casts no doubt on the others."""
        if trial.obstacle:
            return
        self.trial = trial
        self._outcomes.update((call.case.key, call.outcome) for call in trial.calls)
        self._has_timed_out = any(call.outcome.verdict == "timeout" for call in trial.calls)
        answered = [call.case for call in trial.calls if call.outcome.can_be_compared]
        answered = [case for case in answered if case.name or not case.fresh]
        for case in answered[-_CASES_ASKED_AGAIN:] if self.is_trusted else ():
            self.confirm_steady(case)

    def confirm_steady(self, case: Case) -> None:
        """Ask it again. Output that then differs is left out from now on, and another answer ends its use."""
        trial, first = self.trial, self._outcomes.get(case.key)
        if trial and first and gives_another_answer(trial.worker, case, first):
            self.trial = None
            if trial.problem.answers == "returned":
                trial.obstacle = Outcome("unverified", message=UNSTEADY)
            else:
                trial.calls, trial.notes = [], [UNSTEADY]

    def confirm_steady_in_new_processes(self, case: Case) -> None:
        """Ask it again from the start, since its import or its set-up may make other data each time."""
        for _ in range(_RESTARTS if case.name else 1):
            if self.trial:
                self.trial.worker.process.close_with_its_imports()
                self.confirm_steady(case)
        self._confirm_steady_at_other_addresses(case)

    def _confirm_steady_at_other_addresses(self, case: Case) -> None:
        """Ask it in a new interpreter. One side's workers share their addresses, and the two sides do not.

        An object may keep a hash that rests on those, as the hash of None or of a class does. That is left out.
        """
        trial, first = self.trial, self._outcomes.get(case.key)
        if not (trial and first and first.can_be_compared) or trial.problem.has_types:
            return
        trial.worker.process.close_with_its_interpreter()
        again = trial.worker.check(case.args, fresh=True)
        if again.can_be_compared and (found := difference_on(trial.problem, case, again.answer, first.answer)):
            trial.problem.left_out.note_varying_hashes(found.hashes)
            self.confirm_steady(case)

    def expect(self, cases: list[Case]) -> None:
        if self.trial:
            with self._lock:
                self.trial.worker.batches.expect([case.args for case in cases if case.key not in self._outcomes])

    def answer(self, question: Question) -> Any:
        return self.own_answer(question) if self.is_trusted else UNKNOWN

    def own_answer(self, question: Question) -> Any:
        """Return what it answers, whether or not that is right."""
        if self.trial is None:
            return UNKNOWN
        if self.trial.entrant in question.answers:  # it is in the race, and has just answered
            return question.answers[self.trial.entrant]
        return outcome.answer if (outcome := self._ask(self.trial, question)).can_be_compared else UNKNOWN

    def _ask(self, trial: Trial, question: Question) -> Outcome:
        case = question.case
        with self._lock:
            if case.key not in self._outcomes:
                if case.is_empty:  # it has been tried on that, and gave no answer
                    return Outcome("crash")
                if self._has_timed_out and (case.fresh or case.is_further):
                    return Outcome("timeout")
                self._outcomes[case.key] = outcome = trial.worker.check(case.args, case.fresh)
                self._has_timed_out |= outcome.verdict == "timeout"
                question.seconds += cost_of(outcome, trial.worker)
            return self._outcomes[case.key]
