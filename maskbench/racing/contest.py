"""The entrants' times on the inputs of one size, and what becomes of one that fails there."""

import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from maskbench.checking.cases.case import Case
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import difference_of, passes
from maskbench.checking.ruling.wording import shown_input, shown_mismatch, tolerance_advice
from maskbench.contract import Args
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Measure, Time
from maskbench.racing.remembering import LONG_CALL_SECONDS, WARM_UP, Methods, Observations, TimingMethod
from maskbench.racing.unseen import UnseenInputs
from maskbench.results import Cell, Sample
from maskbench.supervising.worker import Worker
from maskbench.transport.records import bytes_in_answer, raised_by
from maskbench.transport.sealing import discard

MOST_ROUNDS = 8  # in one fork; more would only average noise that the sets already do
_TURN_SECONDS = 0.002  # quicker calls are repeated for this long, which is a thousand times the cost of the clocks
_FORK_SECONDS = 0.01  # about what a new fork with its pages touched costs
_BYTES_THAT_ARE_REUSED = range(1 << 19, 1 << 27)  # less is soon paged in, and more is in blocks too large to keep
_MOST_DRAWS_FOR_A_TURN = 10  # of fresh inputs, to find one that nobody raises on
_MOST_BYTES_ALWAYS_CHECKED = 1 << 20  # a larger answer takes longer to send than to time, and is checked in few calls


Turns = dict[Worker, Outcome | None]  # None for an entrant that has been stopped


@dataclass(eq=False)
class Contest:
    """The race at one size of one workload."""

    sources: Sources
    size: int
    ranked_size: int
    inputs: list[Args]
    is_inside_limits: bool  # the judge's
    observed: dict[Worker, Observations]
    cells: dict[Worker, Cell] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)  # the inputs, once their answers are settled
    near_the_limit: set[Worker] = field(default_factory=set)  # these are timed no more
    methods: dict[Worker, Methods] = field(default_factory=dict)
    has_fresh_inputs: bool = False  # each first call is on a new one, since somebody remembers
    repeated: "Contest | None" = None  # the same call again, where that is timed apart from first calls
    first: "Contest | None" = None  # that this is the `repeated` of
    _one_thread_lead: dict[Worker, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def problem(self) -> LoadedProblem:
        return self.sources.problem

    @cached_property
    def unseen(self) -> UnseenInputs:
        checked = [call.case for each in self.observed.values() for call in each.trial.calls]
        seen = [case.args for case in checked if case.recipe and case.recipe.size == self.size]
        return UnseenInputs(self.problem, self.size, [*self.inputs, *seen])

    def hold(self, worker: Worker, inputs: list[Args] | None = None) -> Outcome:
        """Have the worker keep this size's inputs or these others, and then the one that it warms up on."""
        warm_up = self.observed[worker].warm_up
        return worker.hold([*(inputs or self.inputs), *([] if warm_up is None else [warm_up])])

    def method_for(self, worker: Worker) -> TimingMethod:
        if self.first:
            return self.methods[worker].repeated
        return "first calls" if self.cells[worker].by_first_calls else self.methods[worker].first

    def time_repeats_apart(self, workers: list[Worker]) -> "Contest":
        """Return a second contest at this size, for these entrants' repeated calls."""
        cells = {worker: Cell(worker.entrant.name, self.size, "unverified") for worker in workers}
        self.repeated = replace(
            self, cells=cells, first=self, has_fresh_inputs=False, _one_thread_lead=defaultdict(float)
        )
        return self.repeated

    def round_seconds(self, worker: Worker) -> float:
        """Return about how long the entrant takes for one turn on each input."""
        least = _FORK_SECONDS if self.method_for(worker) == "first calls" else _TURN_SECONDS
        return max(self.cells[worker].seconds, least) * len(self.inputs)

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
        if self.first:
            self.first.stop(worker, replace(outcome, message=f"in a repeated call, {outcome.message}"), has_answered)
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
            message = shown_mismatch(self.problem, case, owed, outcome.answer)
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
        self.cells[worker].is_by_wall_alone = all(call.is_by_wall_alone for calls in rounds for call in calls)

    def time_rounds(self, rounds: Mapping[Worker, int], set_number: int) -> None:
        """Time one set, in which the entrants take turns on each input in shuffled order.

        They must hold the inputs already.
        """
        calls: dict[Worker, list[list[Outcome]]] = {worker: [[] for _ in range(rounds[worker])] for worker in rounds}
        for worker in shuffled(list(calls)):
            warm_ups = (self._time(worker, 0, wants_answer=False) for _ in range(self._warm_ups(worker, set_number)))
            if not all(self.accept(worker, 0, outcome) for outcome in warm_ups):
                del calls[worker]
        has_large_answers = any(bytes_in_answer(case.expected) > _MOST_BYTES_ALWAYS_CHECKED for case in self.cases)
        for number in range(max(rounds.values(), default=0)):
            for index in range(len(self.inputs)):
                workers = shuffled([each for each in calls if number < rounds[each]])
                wants_answers = not has_large_answers or (set_number, number) == (1, 0)
                turns = self._on_a_fresh_input(workers) or self._on_a_held_input(workers, index, wants_answers)
                for worker, outcome in turns.items():
                    if outcome:
                        calls[worker][number].append(outcome)
                    else:
                        del calls[worker]
        for worker, outcomes in calls.items():
            self.record(worker, set_number, outcomes)

    def _on_a_held_input(self, workers: list[Worker], index: int, wants_answers: bool) -> Turns:
        outcomes = ((worker, self._time(worker, index, wants_answers)) for worker in workers)
        return {worker: outcome if self.accept(worker, index, outcome) else None for worker, outcome in outcomes}

    def _on_a_fresh_input(self, workers: list[Worker]) -> Turns:
        """Give each entrant a turn on one input that none has seen. Return nothing if there is no such input."""
        for _ in range(_MOST_DRAWS_FOR_A_TURN if self.has_fresh_inputs else 0):
            if (args := self.unseen.fresh()) is None:
                break
            outcomes = {}
            for worker in workers:
                self.hold(worker, [args])
                outcomes[worker] = self._time(worker, 0, wants_answer=False)
                self.hold(worker)
            discard(args)
            if not any(raised_by(each.answer) for each in outcomes.values()):
                return {worker: self._unless_it_failed(worker, args, each) for worker, each in outcomes.items()}
        return {}

    def _unless_it_failed(self, worker: Worker, args: Args, outcome: Outcome) -> Outcome | None:
        if outcome.verdict == "ok":
            return outcome
        self.stop(worker, replace(outcome, message=f"at {shown_input(self.problem, args)}: {outcome.message}"))
        return None

    def _warm_ups(self, worker: Worker, set_number: int) -> int:
        """Return how many untimed turns a fork gets.

        glibc takes a large block from the system in the first two calls, and reuses it only from the third.
        """
        cell, first_cell = self.cells[worker], (self.first or self).cells[worker]
        known = cell if cell.samples else first_cell
        if self.method_for(worker) == "first calls" or (known.samples and known.seconds >= LONG_CALL_SECONDS):
            return 0
        return 2 if (first_cell.memory or 0) in _BYTES_THAT_ARE_REUSED else int(set_number > 0)

    def _time(self, worker: Worker, index: int, wants_answer: bool) -> Outcome:
        """Give the entrant one turn on an input, in the way that was chosen for it."""
        method, methods = self.method_for(worker), self.methods[worker]

        def first_call() -> Outcome:
            if methods.first == "first calls":
                worker.process.forget()
            else:
                worker.process.end_fork()  # it remembers nothing, and is not worth a new process
            worker.process.touch_pages()
            if self.observed[worker].warm_up is not None:
                worker.ask(Measure(WARM_UP, "time"))
            return worker.ask(Time(index, 0, sends_answer=wants_answer))

        def repeated_calls() -> Outcome:
            if self.first and methods.first != method:  # its cache may hold only the last input
                worker.ask(Measure(index, "time"))
            return worker.ask(Time(index, _TURN_SECONDS, method == "same input", wants_answer))

        return worker.without_warmup(first_call if method == "first calls" else repeated_calls)


def shuffled(workers: list[Worker]) -> list[Worker]:
    """Return the workers in random order. The global generator is not used, since drawing an input seeds it."""
    return random.SystemRandom().sample(workers, len(workers))
