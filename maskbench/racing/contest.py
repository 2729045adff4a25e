"""The entrants' times on the inputs of one size, and what becomes of one that fails there."""

import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from maskbench.checking.cases.case import Case
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import difference_of, passes
from maskbench.checking.ruling.wording import shown_mismatch, tolerance_advice
from maskbench.contract import Args
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Measure, Time
from maskbench.racing.remembering import SMALL, Observations, TimingMethod
from maskbench.results import Cell, Sample
from maskbench.supervising.worker import Worker
from maskbench.transport.records import bytes_in_answer

LONG_CALL_SECONDS = 0.05  # a new fork's cold caches cost about 1% of a call this long, so it needs no warming up
MOST_ROUNDS = 8  # in one fork; more would only average noise that the sets already do
_TURN_SECONDS = 0.002  # quicker calls are repeated for this long, which is a thousand times the cost of the clocks
_MOST_BYTES_ALWAYS_CHECKED = 1 << 20  # a larger answer takes longer to send than to time, and is checked in few calls


@dataclass(eq=False)
class Contest:
    """The race at one size of one workload."""

    sources: Sources
    size: int
    ranked_size: int
    inputs: list[Args]
    is_inside_limits: bool  # the judge's
    small: Args  # to warm up on
    observed: dict[Worker, Observations]
    cells: dict[Worker, Cell] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)  # the inputs, once their answers are settled
    near_the_limit: set[Worker] = field(default_factory=set)  # these are timed no more
    timings: dict[Worker, TimingMethod] = field(default_factory=dict)
    remembering: set[Worker] = field(default_factory=set)
    _one_thread_lead: dict[Worker, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def problem(self) -> LoadedProblem:
        return self.sources.problem

    def hold(self, worker: Worker) -> Outcome:
        """Have the worker keep this size's inputs, and the small one to warm up on unless it has a JIT."""
        return worker.hold(self.inputs if worker.entrant.runnable.has_jit else [*self.inputs, self.small])

    def round_seconds(self, worker: Worker) -> float:
        """Return about how long the entrant takes for one turn on each input."""
        return max(self.cells[worker].seconds, _TURN_SECONDS) * len(self.inputs)

    def rounds_within(self, seconds: float, round_seconds: float, most: int) -> int:
        """Return how many rounds fit in the seconds, from one up to `most`."""
        return max(1, min(most, int(seconds / max(round_seconds, _TURN_SECONDS * len(self.inputs)))))

    def is_excused(self, worker: Worker) -> bool:
        """Return whether the entrant may fail here, as a user's file may past the judge's limits."""
        is_meant = self.is_inside_limits and all(
            worker.entrant.runnable.is_meant_for(self.problem, a) for a in self.inputs
        )
        return worker.entrant.policy.is_judged and not is_meant

    def stop(self, worker: Worker, outcome: Outcome, has_answered: bool = False) -> None:
        """Record a failure, and drop the entrant's times.

        One that fails on an input that it answered before is at fault.
        """
        cell, is_wrong = self.cells[worker], outcome.verdict in ("wrong", "crash")
        cell.status, cell.message, cell.samples, cell.memory = outcome.verdict, outcome.message, [], None
        if not self.is_excused(worker):
            cell.fault = (
                is_wrong or has_answered or (worker.entrant.policy.shown_as_yours and self.size <= self.ranked_size)
            )
        elif is_wrong:
            cell.status, cell.message = "out_of_range", f"it fails past the judge's limits\n{outcome.message}"

    def accept(self, worker: Worker, index: int, outcome: Outcome) -> bool:
        """Return whether the outcome of a timed call is right. If it is not, the entrant is stopped."""
        case, cell = self.cases[index], self.cells[worker]
        if passes(self.problem, worker.entrant, case, outcome) is not False:
            return True
        if outcome.verdict == "ok":
            self.sources.reference.confirm_deterministic(case, worker.entrant, outcome)
            owed = worker.entrant.owed_answer(self.problem, case.expected, outcome.answer)
            found = difference_of(self.problem, worker.entrant, case, outcome)
            message = shown_mismatch(self.problem, case.args, owed, outcome.answer)
            message += f"; {found.text}" if found and found.is_inside else ""
            message += f". {tolerance_advice(self.problem, found.gap)}" if found and found.gap else ""
            outcome = Outcome("wrong", message=message)
        elif outcome.verdict == "timeout" and cell.samples and cell.slowest > worker.limit / 2:
            self.near_the_limit.add(worker)  # where noise decides, the rounds that it finished stand
            return False
        elif outcome.verdict == "timeout":
            outcome.message += ", on an input that it had answered before"
        self.stop(worker, outcome, has_answered=True)
        return False

    def record(self, worker: Worker, set_number: int, rounds: list[list[Outcome]]) -> None:
        """Store the rounds of one set as a sample, and choose the clock that the entrant is ranked by."""

        def stored(seconds: float) -> float:
            return max(1e-9, float(f"{seconds:.5g}"))

        wall = [[stored(call.seconds) for call in calls] for calls in rounds]
        cpu = [[stored(call.cpu_seconds) for call in calls] for calls in rounds]
        self.cells[worker].samples.append(Sample(set_number, wall, cpu, is_pilot=set_number == 0))
        # By most of its time, since one call may wait by chance, and a trivial input may start no thread.
        for call in (call for calls in rounds for call in calls):
            self._one_thread_lead[worker] += call.cost if call.is_one_thread else -call.cost
        self.cells[worker].clock = "cpu" if self._one_thread_lead[worker] > 0 else "wall"

    def time_rounds(self, rounds: Mapping[Worker, int], set_number: int) -> None:
        """Time one set, in which the entrants take turns on each input in shuffled order.

        They must hold the inputs already.
        """
        calls: dict[Worker, list[list[Outcome]]] = {worker: [[] for _ in range(rounds[worker])] for worker in rounds}
        for worker in [each for each in shuffled(list(calls)) if set_number and self._needs_warming_up(each)]:
            if not self.accept(worker, 0, self._time(worker, 0, wants_answer=False)):
                del calls[worker]
        has_large_answers = any(bytes_in_answer(case.expected) > _MOST_BYTES_ALWAYS_CHECKED for case in self.cases)
        for number in range(max(rounds.values(), default=0)):
            for index in range(len(self.inputs)):
                for worker in shuffled([each for each in calls if number < rounds[each]]):
                    outcome = self._time(worker, index, not has_large_answers or (set_number, number) == (1, 0))
                    if self.accept(worker, index, outcome):
                        calls[worker][number].append(outcome)
                    else:
                        del calls[worker]
        for worker, outcomes in calls.items():
            self.record(worker, set_number, outcomes)

    def _needs_warming_up(self, worker: Worker) -> bool:
        return self.timings[worker] != "first calls" and self.cells[worker].seconds < LONG_CALL_SECONDS

    def _time(self, worker: Worker, index: int, wants_answer: bool) -> Outcome:
        """Give the entrant one turn on an input, in the way that was chosen for it."""

        def first_call() -> Outcome:
            self._prepare_a_first_call(worker)
            return worker.ask(Time(index, 0, sends_answer=wants_answer))

        def repeated_calls() -> Outcome:
            return worker.ask(Time(index, _TURN_SECONDS, self.timings[worker] == "same input", wants_answer))

        return worker.without_warmup(first_call if self.timings[worker] == "first calls" else repeated_calls)

    def _prepare_a_first_call(self, worker: Worker) -> None:
        """Give the entrant a new fork whose pages are touched, and warm it on a small input if that is safe."""
        if self.cells[worker].by_first_calls and worker not in self.remembering:
            worker.process.end_fork()  # it is only a rival of one that remembers, and not worth a new process
        else:
            worker.process.forget()
        worker.process.touch_pages()
        if self.observed[worker].warms_up and not any(self.observed[each].keeps_a_memo for each in self.remembering):
            worker.ask(Measure(SMALL, "time"))


def shuffled(workers: list[Worker]) -> list[Worker]:
    """Return the workers in random order. The global generator is not used, since drawing an input seeds it."""
    return random.SystemRandom().sample(workers, len(workers))
