"""A problem's reference as a source of right answers, as far as it finishes. Its mistakes raise ProblemError."""

import math
import threading
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any
from weakref import WeakKeyDictionary

from maskbench.analysis.climbing import projected_seconds
from maskbench.checking.cases.case import Case, CaseKey
from maskbench.checking.cases.generated import is_small
from maskbench.checking.ruling.in_place import in_place_form
from maskbench.checking.ruling.question import Question
from maskbench.checking.ruling.wording import SEVERAL_RIGHT_ANSWERS, shown_answer, shown_input
from maskbench.comparing.tolerance import as_written
from maskbench.contract import Args
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.variants import reference_entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.outcome import Outcome, last_line
from maskbench.protocol.requests import Probe
from maskbench.supervising.worker import Worker
from maskbench.system.blame import place_text
from maskbench.text.errors import BadInput, ProblemError
from maskbench.text.wording import mismatch_text, value_text
from maskbench.transport.answers import UNKNOWN, as_json_value
from maskbench.worker.steps import counting_steps

# A brief try, on an input that is one of many, gets this share of the limit, or so many times its slowest call so far.
_BRIEF_SHARE, _BRIEF_TIMES = 0.05, 4
_HANG_FACTOR = 1000  # a time-out on a small input, this many times longer than expected, is a hang
_MOST_TIMES_KEPT = 50  # at each size, which is plenty for a median
_MOST_REPEATS, _REPEATING_SECONDS = 30, 1.0  # thirty catch a reference that changes one answer in ten, 95% of the time


class Reference:
    """Runs the problem's reference in a worker of its own. If the problem has none, this knows no answer."""

    def __init__(self, problem: LoadedProblem, limit: float) -> None:
        self.problem, self.limit = problem, limit
        entrant = reference_entrant(problem)
        self._worker = Worker(problem, entrant, limit) if entrant else None
        self._small_inputs = {repr(args) for args in problem.small_inputs()}
        self._answers: WeakKeyDictionary[CaseKey, Any] = WeakKeyDictionary()
        self._seconds: dict[int, list[float]] = {}  # by size, of the listed cases
        self._gave_up_at = math.inf  # the least size at which it has run out of its whole limit
        self._outran_at = math.inf  # and of a brief try
        self._slowest = 0.0
        self._accepts_tried = 0
        self.why_silent = ""  # of the first input that it was asked about and gave no answer to
        self._lock = threading.Lock()  # several entrants are checked at once

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def choose_form(self, cases: Callable[[], list[Case]]) -> None:
        if self._worker and not self.problem.has_types:
            self._worker.entrant = in_place_form(self._worker, cases())

    @property
    def is_asked_first(self) -> bool:
        """Return whether it is asked about any input. If not, the default variant answers past its small inputs."""
        return self._worker is not None and (self.problem.has_general_reference or not self.problem.defaults)

    def expect(self, cases: list[Case]) -> None:
        if self._worker:
            with self._lock:
                asked = (case for case in cases if self.is_asked_first or self._is_small_input(case))
                asked = (case for case in asked if case.is_for_the_reference)
                self._worker.batches.expect([case.args for case in asked if case.key not in self._answers])

    def lines_run(self, args: Args) -> int | None:
        """Return how much Python it runs on an input, or None if it fails. Unlike a time, that is the same anywhere."""
        steps = self._watch(args, counting_steps).steps
        return steps.own + steps.library if steps else None

    def watch_if_quick(self, case: Case, probe_for: Callable[[str], Probe], seconds: float) -> Outcome:
        is_quick = self.expected_seconds(case.size(self.problem)) < seconds
        return self._watch(case.args, probe_for) if is_quick else Outcome()

    def _watch(self, args: Args, probe_for: Callable[[str], Probe]) -> Outcome:
        assert self._worker
        with self._lock:
            return self._worker.watch(args, partial(probe_for, str(self._worker.entrant.path)), in_a_new_fork=False)

    def answer(self, question: Question) -> Any:
        for entrant, answer in question.answers.items():
            if entrant.policy.decides:  # it is in the race, and has just answered
                return answer
        if self._worker is None:
            return UNKNOWN
        with self._lock:
            if (answer := self._answers.get(question.case.key, UNKNOWN)) is UNKNOWN:
                answer = self._answers[question.case.key] = self._work_out(question)
            return answer

    def _work_out(self, question: Question) -> Any:
        case, size = question.case, question.case.size(self.problem)
        if not (limit := self._limit_for(question, size)):
            return UNKNOWN
        outcome = self._call(case, limit)
        question.seconds += limit if outcome.verdict == "timeout" else outcome.cost
        if outcome.verdict == "timeout" and limit < self.limit:
            self._outran_at = min(self._outran_at, math.inf if case.is_further else size)
        elif outcome.verdict != "ok":
            self.note_failure(case, outcome)
        elif not case.is_further and len(times := self._seconds.get(size, [])) < _MOST_TIMES_KEPT:
            self._seconds[size] = [*times, outcome.cost]
            self._slowest = max(self._slowest, outcome.cost)
        if not outcome.can_be_compared:
            cause = f"its answer is {outcome.answer.cause}" if outcome.verdict == "ok" else last_line(outcome)
            place = f"on {case.name}" if case.name else f"at size {size:,}"
            self.why_silent = self.why_silent or f"The reference gave no answer {place}: {cause}."
            return UNKNOWN
        return self._vetted(case, outcome.answer) if self.problem.has_general_reference else outcome.answer

    def _call(self, case: Case, limit: float = math.inf) -> Outcome:
        assert self._worker
        self._worker.limit = min(limit, self.limit)
        try:
            return self._worker.check(case.args)
        finally:
            self._worker.limit = self.limit

    def _is_small_input(self, case: Case) -> bool:
        return bool(self._small_inputs) and repr(case.args) in self._small_inputs

    def _limit_for(self, question: Question, size: int) -> float:
        """Return the seconds that it gets for this input, which are 0 only where it has really run out of time.

        A projection decides only between its whole limit and a brief try.
        """
        case, times = question.case, self._seconds.get(size)
        if self._is_small_input(case) or self.problem.has_named_inputs:
            return self.limit
        if case.is_empty or not (self.is_asked_first and case.is_for_the_reference) or size >= self._gave_up_at:
            return 0
        is_listed = is_small(self.problem, size) or any(size in each.sizes for each in self.problem.workloads.values())
        is_owed = question.is_patient or (is_listed and not (times or case.is_further))
        if (is_owed and self.expected_seconds(size) <= self.limit) or (
            not case.is_further and self._should_be_quick(size)
        ):
            return self.limit
        is_slow = not case.is_further and times and median(times) > _BRIEF_SHARE * self.limit
        if is_slow or (size >= self._outran_at and not times):
            return 0
        return min(self.limit, max(_BRIEF_SHARE * self.limit, _BRIEF_TIMES * self._slowest))

    def confirm_examples(self) -> None:
        """Raise ProblemError if the reference fails one of the problem's own examples."""
        for args, stated in self.problem.edge_cases() if self.problem.has_general_reference else ():
            outcome = self._call(Case(args))
            if outcome.verdict in ("crash", "broken"):
                self.note_failure(Case(args), outcome)
            if outcome.verdict == "timeout" and self.problem.size_of(*args) <= 3:
                raise self._mistake(Case(args), f"hangs: {outcome.message}", outcome)
            if outcome.can_be_compared and self._differ(args, outcome.answer, as_written(stated)):
                evidence = mismatch_text(as_json_value(stated), as_json_value(outcome.answer))
                raise self._mistake(Case(args), f"disagrees with EXAMPLES: {evidence}")

    def confirm_deterministic(self, case: Case, entrant: Entrant, outcome: Outcome) -> None:
        """Run the reference again, in a new process too, before blaming an entrant on its word."""
        if case.source != "the reference" or not outcome.can_be_compared:
            return
        if entrant.policy.decides:
            self._require_same(case, outcome)
        with self._lock:
            deadline = time.monotonic() + _REPEATING_SECONDS
            self._require_same(case, self._call(case))
            self.close()
            for _ in range(_MOST_REPEATS):
                self._require_same(case, self._call(case))
                if time.monotonic() > deadline:
                    break

    def _require_same(self, case: Case, outcome: Outcome) -> None:
        self.problem.left_out.note_two_runs(case.expected, outcome.answer)
        if outcome.can_be_compared and self._differ(case.args, outcome.answer, case.expected):
            first, second = (shown_answer(self.problem, each, 60) for each in (case.expected, outcome.answer))
            advice = "" if self.problem.accepts else f". {SEVERAL_RIGHT_ANSWERS}"
            advice = ". If several are right, give --checker" if self.problem.checker else advice
            raise self._mistake(case, f"gives two answers: {first}, and then {second}{advice}")

    def _differ(self, args: Args, got: Any, expected: Any) -> bool:
        found = self.problem.difference(args, got, expected)
        return found is not None and found.is_certain

    def note_failure(self, case: Case, outcome: Outcome) -> None:
        """Raise ProblemError, unless the input was too large for the reference or is not one that it is meant for."""
        size, is_small_input = case.size(self.problem), self._is_small_input(case)
        ran_out = outcome.verdict in ("timeout", "memory") or "RecursionError" in outcome.message
        if is_small_input or (self.problem.has_general_reference and not ran_out):
            if is_small_input or outcome.verdict != "out_of_range":
                raise self._mistake(case, f"failed: {last_line(outcome)}", outcome)
        elif self.problem.has_general_reference and self._should_be_quick(size):
            raise self._mistake(case, f"does not finish: {last_line(outcome)}", outcome)
        else:
            self._gave_up_at = min(self._gave_up_at, size)

    def _should_be_quick(self, size: int) -> bool:
        is_early = is_small(self.problem, size) or size <= self.problem.first_workload.sizes[0]
        return (
            is_early and not self.problem.has_named_inputs and self.expected_seconds(size) < self.limit / _HANG_FACTOR
        )

    def expected_seconds(self, size: int) -> float:
        return projected_seconds(((each, median(times)) for each, times in [*self._seconds.items()]), size)

    def _vetted(self, case: Case, answer: Any) -> Any:
        try:
            answer = self.problem.answer.validate("its answer", answer)
        except BadInput:
            returned, wanted = value_text(as_json_value(answer), 60), self.problem.answer.annotation()
            raise self._mistake(case, f"returns {returned}, not {wanted}") from None
        self._accepts_tried += 1
        if self.problem.accepts and self._accepts_tried <= 100 and not self.problem.accepts(case.args, answer, answer):
            shown = shown_input(self.problem, case.args)
            cause = f"on {shown}, accepts does not return True for the answer of reference itself"
            raise ProblemError(cause, place_text(self.problem.path) if self.problem.path else "")
        return answer

    def _mistake(self, case: Case, cause: str, outcome: Outcome | None = None) -> ProblemError:
        assert self.problem.reference_code
        definition = place_text(self.problem.reference_code.path, self.problem.reference_code.line)
        if outcome and outcome.verdict == "crash" and not self.problem.has_types and outcome.place:
            cause += f". If that is meant, list its class in {'RAISES' if self.problem.path else 'raises='}"
        cause = f"on {shown_input(self.problem, case.args)}, reference {cause}"
        return ProblemError(cause, outcome.place if outcome and outcome.place else definition)
