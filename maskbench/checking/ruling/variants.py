"""The problem's own variants as a source of right answers. One is trusted until it is found wrong."""

import threading
from typing import Any
from weakref import WeakKeyDictionary

from maskbench.checking.cases.case import Case, CaseKey
from maskbench.checking.ruling.question import Question
from maskbench.checking.ruling.trials import cost_of
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.variants import variants
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.outcome import Outcome
from maskbench.supervising.worker import Worker
from maskbench.transport.answers import UNKNOWN

_MOST_ASKED = 3  # enough for a majority when two differ
_REACH_PAST_COMFORT = 1.25  # a variant is asked about sizes up to this many times its comfortable one


class TrustedVariants:
    def __init__(self, problem: LoadedProblem, limit: float) -> None:
        self.problem = problem
        usable = (each for each in variants(problem) if each.policy.verifies_others and not each.obstacle)
        # Those that reach furthest come first, and of those the defaults, which need no compiling.
        in_order = sorted(usable, key=lambda each: (-each.header.comfortable_size, each.name not in problem.defaults))
        self._workers = {each.name: Worker(problem, each, limit) for each in in_order}
        self._gave_up_at: dict[str, int] = {}
        self._outcomes: WeakKeyDictionary[CaseKey, dict[str, Outcome]] = WeakKeyDictionary()
        self._lock = threading.Lock()  # several entrants are checked at once

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()

    @property
    def has_any(self) -> bool:
        return bool(self._workers)

    def distrust(self, entrant: Entrant) -> None:
        for name in [name for name, worker in self._workers.items() if worker.entrant.identity == entrant.identity]:
            self._workers.pop(name).close()

    def expect(self, cases: list[Case]) -> None:
        with self._lock:
            for name in filter(self._workers.__contains__, self.problem.defaults[:1]):
                self._workers[name].batches.expect([case.args for case in cases if case.key not in self._outcomes])

    def answer(self, question: Question) -> Any:
        """Return what `maskbench solve` would say, for users' code. Where a variant is in doubt, most must agree."""
        if all(entrant.policy.is_judged for entrant in question.answers):
            for name in filter(self._workers.__contains__, self.problem.defaults):
                if (outcome := self._ask(name, question)).can_be_compared:
                    return outcome.answer
        self._ask_until_most_agree(question)
        return self._majority(question)

    def _ask_until_most_agree(self, question: Question) -> None:
        size, asked = question.case.size(self.problem) if self._workers else 0, 0
        has_answered = {entrant.identity for entrant in question.answers}
        for name, worker in self._workers.items():
            if asked == _MOST_ASKED or self._majority(question) is not UNKNOWN:
                break
            is_too_large = size > _REACH_PAST_COMFORT * worker.entrant.header.comfortable_size
            if worker.entrant.identity in has_answered or is_too_large or size >= self._gave_up_at.get(name, size + 1):
                continue
            outcome = self._ask(name, question)
            asked += outcome.verdict in ("ok", "timeout")
            if outcome.can_be_compared:
                question.answers[worker.entrant] = outcome.answer
            elif outcome.verdict != "out_of_range":
                self._gave_up_at[name] = size

    def _ask(self, name: str, question: Question) -> Outcome:
        case = question.case
        with self._lock:
            outcomes = self._outcomes.setdefault(case.key, {})
            if name not in outcomes:
                outcomes[name] = self._workers[name].check(case.args, checks_purity=False)
                question.seconds += cost_of(outcomes[name], self._workers[name])
            return outcomes[name]

    def _majority(self, question: Question) -> Any:
        """Return the answer that at least two variants, and more than half, agree on."""
        answers = [answer for entrant, answer in question.votes.items() if entrant.policy.verifies_others]
        for candidate in filter(self.problem.answer.holds, answers):
            agreeing = sum(self.problem.is_right(question.case.args, answer, candidate) for answer in answers)
            if agreeing >= 2 and 2 * agreeing > len(answers):
                return candidate
        return UNKNOWN
