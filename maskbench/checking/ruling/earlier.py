"""The earlier version of an entrant as a source of right answers, until it is found wrong or unsteady."""

import threading
from typing import Any
from weakref import WeakKeyDictionary

from maskbench.checking.cases.case import Case, CaseKey
from maskbench.checking.ruling.question import Question
from maskbench.checking.ruling.trials import Trial, difference_on
from maskbench.protocol.outcome import Outcome
from maskbench.supervising.worker import Worker
from maskbench.transport.answers import UNKNOWN

_CASES_ASKED_AGAIN = 8  # answers that depend on a clock or on chance differ on nearly every case, so a few will show it


class EarlierVersion:
    """Knows no answer until it is given the earlier version's trial."""

    def __init__(self) -> None:
        self._worker: Worker | None = None
        self._outcomes: WeakKeyDictionary[CaseKey, Outcome] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def trust(self, trial: Trial) -> None:
        """Take this trial's answers as right, unless it was wrong.

        A crash or a time-out on one input casts no doubt on its other answers.
        """
        if trial.obstacle or trial.verdict == "wrong":
            return
        answered = [call for call in trial.calls if call.outcome.can_be_compared and not call.case.fresh]
        for call in answered[-_CASES_ASKED_AGAIN:]:
            again = trial.worker.check(call.case.args, fresh=True)
            found = again.can_be_compared and difference_on(trial.problem, call.case, again.answer, call.outcome.answer)
            if found and found.is_certain:
                trial.obstacle = Outcome("unverified", message="it gives two answers to one input")
                return
        self._worker = trial.worker
        self._outcomes.update((call.case.key, call.outcome) for call in trial.calls)

    def answer(self, question: Question) -> Any:
        if self._worker is None:
            return UNKNOWN
        if self._worker.entrant in question.answers:  # it is in the race, and has just answered
            return question.answers[self._worker.entrant]
        return outcome.answer if (outcome := self._ask(self._worker, question.case)).can_be_compared else UNKNOWN

    def _ask(self, worker: Worker, case: Case) -> Outcome:
        with self._lock:
            if case.key not in self._outcomes:
                has_given_up = any(each.verdict == "timeout" for each in self._outcomes.values()) and case.fresh
                self._outcomes[case.key] = Outcome("timeout") if has_given_up else worker.check(case.args, case.fresh)
            return self._outcomes[case.key]
