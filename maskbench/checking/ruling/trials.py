"""The one loop of every check: hold an entrant to cases in turn, and stop at the first that fails."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, NamedTuple

from maskbench.checking.cases.case import Case
from maskbench.comparing import Difference
from maskbench.entrants.entrant import Entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.outcome import Outcome
from maskbench.results.verdicts import Finding, Slowest, Source, Verdict
from maskbench.supervising.worker import Worker
from maskbench.transport.answers import UNKNOWN, as_json_value
from maskbench.transport.records import CallRecord, raised_by

ONLY_ROUNDING = "on small inputs they differ only in values next to zero, as rounding error does"
_CRASH_SECONDS = 0.01  # about what starting the next process costs
_GROWTH = 9  # a case may be three times as large as the last, and take quadratic time


@dataclass(eq=False)
class Call:
    case: Case
    outcome: Outcome
    passed: bool | None = False  # None while its answer has been compared with nothing
    doubt: str = ""  # why it cannot be compared with the others' answers


class Compared(NamedTuple):
    """All that the evidence keeps of a case whose answer was compared."""

    size: int
    source: Source
    has_raised: bool


@dataclass(eq=False)
class Trial:
    """All that was seen of one entrant. evidence.py turns it into a result."""

    worker: Worker
    calls: list[Call] = field(default_factory=list)
    skipped: list[Case] = field(default_factory=list)
    failure: Call | None = None  # the one to show, which may be smaller than the first that was found
    obstacle: Outcome | None = None  # why it cannot be judged by its answers at all
    findings: list[Finding] = field(default_factory=list)  # these stand whichever failure is shown
    notes: list[str] = field(default_factory=list)
    slowest_input: Slowest | None = None
    spent: float = 0  # seconds, in its calls
    sampled: Counter[Compared] = field(default_factory=Counter)  # the cases of the streams that it passed
    counts_the_sampled: bool = True  # among its cases; a grade must not, since time decides how many there are

    @property
    def problem(self) -> LoadedProblem:
        return self.worker.problem

    @property
    def entrant(self) -> Entrant:
        return self.worker.entrant

    @property
    def verdict(self) -> Verdict:
        if self.obstacle:
            return self.obstacle.verdict
        if self.failure:
            return "wrong" if self.failure.outcome.verdict == "ok" else self.failure.outcome.verdict
        if self.sampled or any(call.passed for call in self.calls):
            return "ok"
        return "unverified" if self.problem.answers == "returned" else "not_checked"

    @property
    def compared(self) -> Counter[Compared]:
        answered = (call for call in self.calls if call.outcome.can_be_compared and call.passed is not None)
        return self.sampled + Counter(
            Compared(call.case.size(self.problem), call.case.source, raised_by(call.outcome.answer) is not None)
            for call in answered
            if call.case.source
        )

    @property
    def up_to_first_failure(self) -> list[Call]:
        first = next((place for place, call in enumerate(self.calls) if call.passed is False), len(self.calls))
        return self.calls[: first + 1]


def try_cases(worker: Worker, cases: Iterable[Case], seconds: float = math.inf) -> Trial:
    """Return a new trial on these cases, from fresh state. It ends once its calls have taken these seconds."""
    trial = Trial(worker)
    run_cases(trial, takewhile(lambda _: trial.spent <= seconds, cases))
    return trial


def run_cases(trial: Trial, cases: Iterable[Case], seconds_after_failing: float = 0, end_by: float = math.inf) -> None:
    """Run the cases from fresh state, and add them to the trial.

    If it may go on after failing, the cases that it then has no time for count as failed. Once it has given an answer,
    it skips those that might take it past `end_by` on the monotonic clock.
    """
    if (loaded := trial.worker.load()).verdict != "ok":
        trial.obstacle = loaded
    else:
        run_more_cases(trial, cases, seconds_after_failing, end_by)


def run_more_cases(
    trial: Trial, cases: Iterable[Case], seconds_after_failing: float = 0, end_by: float = math.inf
) -> None:
    """Run the cases as `run_cases` does, but in whatever state the entrant is in."""
    worker, problem, entrant = trial.worker, trial.problem, trial.entrant
    has_given_up, has_answered, seconds_left = False, False, math.inf
    for case in cases:
        is_late = has_answered and time.monotonic() + _GROWTH * trial.calls[-1].outcome.cost > end_by
        if case.is_empty and case.expected is UNKNOWN and not entrant.policy.is_earlier:
            continue
        if is_late or not _takes(problem, entrant, case, has_given_up):
            trial.skipped.append(case)
            continue
        outcome = Outcome("timeout")
        if seconds_left > 0:
            outcome = worker.check(case.args, case.fresh, case.stdin)
            trial.spent += (cost := cost_of(outcome, worker))
            seconds_left -= 0 if case.is_further and outcome.verdict != "timeout" else cost
        if case.is_empty and outcome.verdict != "ok" and entrant.policy.is_earlier:
            continue
        if _is_excused(problem, entrant, case, outcome):
            has_given_up = True
            trial.skipped.append(case)
            continue
        trial.calls.append(call := ruled_call(problem, entrant, case, outcome))
        has_answered = has_answered or not is_nothing(outcome)  # an in-place sort leaves its first inputs as they were
        if call.passed is False and not trial.failure:
            trial.failure, seconds_left = call, seconds_after_failing
            if not seconds_after_failing:
                break
    worker.batches.expect([])
    if worker.batches.crash and not trial.failure:
        trial.notes.append(f"Once, among many calls in one process, {worker.batches.crash}. No case alone did that.")


def is_nothing(outcome: Outcome) -> bool:
    """Return whether a call gave no answer of any kind."""
    if isinstance(record := outcome.answer, CallRecord):
        return record.shown is None and not (record.effects and record.effects.printed)
    return outcome.can_be_compared and as_json_value(record) is None


def ruled_call(problem: LoadedProblem, entrant: Entrant, case: Case, outcome: Outcome) -> Call:
    """Return the call with its ruling. A right answer still fails if the earlier version's was right in another way."""
    passed = passes(problem, entrant, case, outcome)
    if passed and case.earlier is not UNKNOWN:
        as_before = replace(case, expected=case.earlier, source="the earlier version", earlier=UNKNOWN)
        if passes(problem, entrant, as_before, outcome) is False:
            return Call(as_before, outcome, False)
    return Call(case, outcome, passed)


def gives_another_answer(worker: Worker, case: Case, first: Outcome) -> bool:
    """Make a call again, and return whether its answer differs. Output that differs is left out from now on."""
    again = worker.check(case.args, fresh=True)
    if not (first.can_be_compared and again.can_be_compared):
        return False
    problem = worker.problem
    problem.left_out.note_two_runs(first.answer, again.answer)
    if problem.varying_values is None:
        found = difference_on(problem, case, again.answer, first.answer)
        return found is not None and found.is_certain
    # A suite promised no answer. So what its own two runs leave in doubt is not held against a change.
    if difference_on(problem, case, again.answer, first.answer):
        problem.left_out.note_varying_values(problem.varying_values(first.answer, again.answer))
    return difference_on(problem, case, again.answer, first.answer) is not None


def cost_of(outcome: Outcome, worker: Worker) -> float:
    """Return the seconds to charge for a call.

    One that failed has no time of its own, and may have cost a new process.
    """
    return {"ok": outcome.cost, "timeout": worker.limit, "memory": 1}.get(outcome.verdict, _CRASH_SECONDS)


def passes(problem: LoadedProblem, entrant: Entrant, case: Case, outcome: Outcome) -> bool | None:
    """Return whether the outcome is right, or None if its answer cannot be compared with a right one."""
    if outcome.verdict != "ok" or outcome.faults:
        return False
    if case.expected is UNKNOWN or not outcome.can_be_compared:
        return None
    if (found := difference_of(problem, entrant, case, outcome)) is None:
        return True
    return False if found.is_certain else None


def difference_of(problem: LoadedProblem, entrant: Entrant, case: Case, outcome: Outcome) -> Difference | None:
    """Return how the entrant's answer differs from the case's, or None if it does not or one is missing."""
    if case.expected is UNKNOWN or not outcome.can_be_compared:
        return None
    got = outcome.answer
    if case.modulus and type(got) is int and not entrant.runnable.prints_answer:
        got %= case.modulus
    return difference_on(problem, case, got, entrant.owed_answer(problem, case.expected, got))


def difference_on(problem: LoadedProblem, case: Case, got: Any, expected: Any) -> Difference | None:
    """Return how two answers to a case differ.

    On an input that is smaller or odder than any asked for, a difference that could be all rounding error is not
    certain.
    """
    found = problem.difference(case.args, got, expected)
    if not (found and found.gap and found.gap.is_next_to_zero and problem.tolerance is None and case.recipe):
        return found
    is_unasked = case.is_further or (not problem.has_types and case.recipe.size < problem.first_workload.sizes[0])
    return Difference(ONLY_ROUNDING, is_certain=False) if is_unasked else found


def _takes(problem: LoadedProblem, entrant: Entrant, case: Case, has_given_up: bool) -> bool:
    """Return whether the entrant is to be run on this case at all."""
    if entrant.policy.decides:
        return case.expected is not UNKNOWN
    if not entrant.policy.is_judged:
        return case.size(problem) <= entrant.header.comfortable_size
    return entrant.runnable.is_meant_for(problem, case.args) and (not has_given_up or problem.judge.allows(*case.args))


def _is_excused(problem: LoadedProblem, entrant: Entrant, case: Case, outcome: Outcome) -> bool:
    """Return whether a failure is past the judge's limits.

    There a variant may refuse, and a solution may fail to answer. Neither may be wrong.
    """
    gave_up = outcome.verdict != "ok" if entrant.policy.is_judged else outcome.verdict == "out_of_range"
    return gave_up and not problem.judge.allows(*case.args)
