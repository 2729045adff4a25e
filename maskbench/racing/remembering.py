"""Find out how an entrant must be timed, by comparing its first call on an input with a repeated one.

A first call in a new fork is the honest time, but a poor stopwatch, since the fork's memory is cold. So where the two
do the same work, repeated calls stand for both.
"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple

from maskbench.checking.ruling.trials import Trial
from maskbench.contract import Args
from maskbench.drawing.recipes import Recipe
from maskbench.protocol.outcome import Outcome, Steps
from maskbench.protocol.requests import Measure, Measured
from maskbench.results import FalseTime
from maskbench.supervising.worker import Worker
from maskbench.text.errors import ProblemError
from maskbench.transport.records import raised_by
from maskbench.transport.sealing import identity_of

# Calls are repeated on one copy of the input or on new ones, or else each is the first in a new fork.
TimingMethod = Literal["same input", "new input", "first calls"]
WARM_UP = -1  # the place of the input to warm up on, among those that a worker holds
LONG_CALL_SECONDS = 0.05  # a new fork's cold caches cost about 1% of a call this long, so it needs no warming up
LONGEST_COUNTED_SECONDS = 0.005  # counting lines slows a call up to fifty times
COLD_SECONDS = 200e-6  # that a first call may lose to the processor's caches
CONFIRMATIONS = 3  # a machine's speed can double from one call to the next, but seldom this often running
_LONGEST_REPEATED_SECONDS = 0.25  # a longer call gains nothing by being repeated
_LONGEST_WARM_UP_SECONDS = 0.02  # it is paid before every first call, so it must stay a small share of a set
_SMALL_SIZE = 5  # large enough to enter a file's loops, and too small to hold the subproblems of a timed input


class Methods(NamedTuple):
    """The best stopwatch for each of an entrant's two times."""

    first: TimingMethod
    repeated: TimingMethod


@dataclass
class Observations:
    """What has been seen of one entrant."""

    trial: Trial
    least_input: Args | None = None  # that a function's start-up ends with
    warm_up: Args | None = None  # that a new fork answers before a first call
    filled_containers: int = 0  # that it brought with it
    false_time: tuple[FalseTime, str] | None = None  # why it can have no rank, as a status and in words

    def note_steps(self, first: Steps, again: Steps) -> None:
        """Withhold its rank if it adds several entries to a memo that it brought with it, and only the first time."""
        self.filled_containers = first.filled_containers
        if first.added_to_a_memo > 1 and not again.added_to_a_memo:
            self.false_time = (
                "remembered",
                "it came with a memo of subproblems that was already filled: clear that first",
            )


def is_proved_pure(worker: Worker) -> bool:
    """Return whether the check has shown that it keeps no state. It cannot see into a library that a variant calls."""
    return worker.entrant.policy.is_timed_as_pure and not worker.entrant.header.requires


def start_up(trial: Trial) -> Observations:
    """Make an entrant that has been checked ready to be timed, with nothing left of the check's calls."""
    worker, observed = trial.worker, Observations(trial)
    if worker.entrant.runnable.starts_afresh:
        return observed
    if not is_proved_pure(worker):
        worker.process.forget()
    is_a_function = worker.entrant.policy.has_three_times
    if (small := _least_input(trial) if is_a_function else _small_input(worker)) is None:
        return observed
    if is_a_function:
        observed.least_input = small
        worker.answer_at_start(small)
    if is_proved_pure(worker) or _may_warm_up_on(worker, small):
        observed.warm_up = small
    return observed


def _least_input(trial: Trial) -> Args | None:
    """Return the smallest input that it answered in the check, unless that is one of those to be timed."""
    problem, workload = trial.problem, trial.problem.first_workload
    answered = (call for call in trial.calls if call.outcome.verdict == "ok" and not raised_by(call.outcome.answer))
    if (least := next((call.case for call in answered if call.case.recipe and not call.case.is_empty), None)) is None:
        return None
    is_below = least.size(problem) < workload.sizes[0]
    timed = workload.inputs(workload.sizes[0] if is_below else least.size(problem))
    return None if identity_of(least.args) in map(identity_of, timed) else least.args


def _small_input(worker: Worker) -> Args:
    """Return an input that is smaller than any that is timed, where the generator allows."""
    problem, workload = worker.problem, worker.problem.first_workload
    if problem.draw:
        with suppress(ProblemError):
            return problem.draw(Recipe(max(problem.least_size, min(_SMALL_SIZE, workload.sizes[0] // 2)), 99)).args
    return workload.inputs(workload.sizes[0])[0]


def _may_warm_up_on(worker: Worker, small: Args) -> bool:
    """Return whether the input is quick. A solution file, which is charged for all it sets up, must keep none of it."""
    if worker.hold([small]).verdict != "ok":
        return False
    keeps_nothing = True
    if not worker.entrant.policy.has_three_times:
        first, again = first_call(worker, 0, "steps", is_warmed=False), worker.ask(Measure(0, "steps"))
        keeps_nothing = bool(first.steps and again.steps and first.steps.own <= again.steps.own)
    warm = worker.ask(Measure(0, "time")) if keeps_nothing else None
    if not keeps_nothing:
        worker.process.forget()
    worker.process.end_fork()
    return warm is not None and warm.verdict == "ok" and warm.cost < _LONGEST_WARM_UP_SECONDS


def first_call(worker: Worker, index: int, what: Measured, is_warmed: bool, in_a_new_fork: bool = True) -> Outcome:
    """Measure a call on a held input as the first of a new fork. If `is_warmed`, the last one held goes before it."""

    def call() -> Outcome:
        if is_warmed and in_a_new_fork:
            worker.ask(Measure(WARM_UP, "steps" if what == "steps" else "time"))
        return worker.ask(Measure(index, what))

    if in_a_new_fork:
        worker.process.end_fork()
    return worker.without_warmup(call)


def choose_methods(first: Outcome, worker: Worker, observed: Observations) -> Methods:
    """Return how to time the entrant. It has just made its first call on the first input that it holds."""
    if is_proved_pure(worker):
        return Methods("same input", "same input")
    if worker.entrant.runnable.starts_afresh:
        return Methods("new input", "new input")
    if first.cost > _LONGEST_REPEATED_SECONDS and not worker.entrant.policy.has_three_times:
        return Methods("first calls", "first calls")
    if any(call.outcome.input_change for call in observed.trial.calls):
        return _methods_for_spoilt_state(first, worker)
    if (again := worker.ask(Measure(0, "change"))).verdict != "ok":
        afresh: TimingMethod = "first calls" if worker.problem.answers == "collected" else "new input"
        return Methods(afresh, afresh)
    repeated: TimingMethod = "new input" if again.input_change == "content" else "same input"
    marks_its_input = again.input_change is not None or (
        again.cost < _LONGEST_REPEATED_SECONDS and _new_copies_are_always_slower(worker, again)
    )
    is_warmed, can_fork = observed.warm_up is not None, worker.process.can_fork
    if again.cost < LONGEST_COUNTED_SECONDS and can_fork:
        counts = [first_call(worker, 0, "steps", is_warmed).steps, worker.ask(Measure(0, "steps")).steps]
        counts.append(worker.ask(Measure(0, "steps", reuses_last_copy=not marks_its_input)).steps)
        if counts[0] and counts[1] and counts[2]:
            observed.note_steps(counts[0], counts[1])
            if does_less(counts[0], counts[1]):
                return Methods("first calls", repeated)
            marks_its_input |= does_less(counts[1], counts[2])
    if _is_much_slower(first, again) and (not can_fork or _first_calls_are_always_slower(worker, is_warmed)):
        return Methods("first calls", repeated)
    return Methods("new input" if marks_its_input else "same input", repeated)


def _methods_for_spoilt_state(first: Outcome, worker: Worker) -> Methods:
    """Return how to time a suite's benchmark that changes what was set up for it.

    A new fork gives it a new copy of that. A short call is lost in a fork's overhead, so it is repeated on pickles.
    """
    if first.cost < 5 * COLD_SECONDS:
        worker.process.copy_state(True)
        if all(worker.ask(Measure(0, "time")).verdict == "ok" for _ in range(2)):
            return Methods("first calls", "new input")
        worker.process.copy_state(False)
    return Methods("first calls", "first calls")


def does_less(first: Steps, again: Steps) -> bool:
    """Return whether the later call runs fewer of the user's lines, or makes clearly fewer calls into libraries."""
    return again.own < first.own or first.library > 1.25 * again.library + 20


def _first_calls_are_always_slower(worker: Worker, is_warmed: bool) -> bool:
    """Return whether several more first calls are each much slower than the call after it."""
    return all(
        _is_much_slower(first_call(worker, 0, "memory", is_warmed), worker.ask(Measure(0, "time")))
        for _ in range(CONFIRMATIONS)
    )


def _new_copies_are_always_slower(worker: Worker, last: Outcome) -> bool:
    """Return whether the last call, and several more on new copies, are each much slower than one on the same copy."""
    on_new_copies = chain([last], (worker.ask(Measure(0, "time")) for _ in range(CONFIRMATIONS - 1)))
    return all(_is_much_slower(each, worker.ask(Measure(0, "time", reuses_last_copy=True))) for each in on_new_copies)


def _is_much_slower(first: Outcome, again: Outcome) -> bool:
    """Return whether the gap between the two calls is more than a fork's overhead, which is less of a long call."""
    if first.verdict != "ok" or again.verdict != "ok":
        return False
    work, allowed = first.cost - first.paging_seconds, 1.2 if again.cost > LONG_CALL_SECONDS else 1.5
    return work > allowed * again.cost + COLD_SECONDS or is_far_slower(first, again)


def is_far_slower(first: Outcome, again: Outcome) -> bool:
    """Return whether the gap is more than any fork or JIT explains."""
    return first.verdict == again.verdict == "ok" and first.cost - first.paging_seconds > 10 * (
        again.cost + COLD_SECONDS
    )
