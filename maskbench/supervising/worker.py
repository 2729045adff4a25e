"""The harness's side of one entrant's worker."""

from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import dropwhile, islice
from typing import Any, Self

from maskbench.compiling.stale import BuildError, refresh_variant
from maskbench.contract import Args, OutOfRange, Problem
from maskbench.entrants.entrant import Entrant, UsersFile
from maskbench.profiling.in_worker.counting import counting
from maskbench.protocol.outcome import Outcome, Warmup, garbled, timed_out, with_standard_error
from maskbench.protocol.requests import Measured, Setup
from maskbench.supervising.process import START_SECONDS, Process
from maskbench.system import platforms
from maskbench.system.tools import raise_if_out_of_room
from maskbench.text.errors import ProblemError
from maskbench.transport.answers import NotSent
from maskbench.worker.entrant_server import Requests
from maskbench.worker.probes import Probe

_LEAST_SECONDS_TO_LOAD = 2
_MOST_SECONDS_FOR_A_BATCH, _MOST_IN_A_BATCH = 1, 250
_MOST_COMPILINGS = 6  # one that compiles more often does so in every call, and is charged for it


class Worker:
    """Starts its process when first asked, and again after a call that ended it.

    That process loads the entrant, and does the imports and the compiling that its calls are seen to need. The calls
    themselves are made in forks of it, so it remembers none of them. Where it has threads it cannot fork, and answers.
    """

    def __init__(
        self, problem: Problem, entrant: Entrant, limit: float, variables: dict[str, str] | None = None
    ) -> None:
        self.problem, self.entrant, self.limit = problem, entrant, limit
        self.core: int | None = None  # that its next forks are kept on
        self.compiling_seconds = 0.0  # of the calls in which it compiled
        self.crash_in_a_batch = ""
        self._process = Process(entrant.policy.memory, variables, entrant.environment_for(problem))
        self._warmups: list[tuple[Warmup, Any]] = []  # each with the input that it came from
        self._held: list[Any] = []
        self._coming: dict[int, Args] = {}  # by id, in order
        self._answered_ahead: dict[int, tuple[Args, Outcome]] = {}
        self._reset()

    def _reset(self) -> None:
        self._learned = 0  # of the lessons, by the running process
        self._holds = self._has_met_an_input = self._has_answered = self._awaits_compiling = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._process.close()

    @property
    def can_fork(self) -> bool:
        return not self.entrant.runnable.starts_afresh and (self._process.is_forked or self._process.can_fork)

    @property
    def compiles_in_every_call(self) -> bool:
        return sum(warmup.has_compiled for warmup, _ in self._warmups) >= _MOST_COMPILINGS

    def forget(self, at_any_cost: bool = True) -> None:
        """The next call finds nothing of the earlier ones. Where it cannot fork, that costs a new process."""
        self._process.end_fork()
        if self._has_answered and at_any_cost and not self.entrant.runnable.starts_afresh:
            self.close()

    def rest(self) -> None:
        """Give up the memory that its calls took, but keep whatever is slow to start."""
        self._process.end_fork()
        if self.entrant.runnable.is_external:
            self.close()

    def stop_auditing(self) -> None:
        """Make ready for timed calls, which the audit of opened paths would slow."""
        self._process.stop_auditing()

    def load(self) -> Outcome:
        """Start afresh. The outcome's time is that of the import."""
        self.rest()
        self.forget()
        outcome = Outcome() if self._process.is_running else self._start()
        if outcome.verdict == "ok" and self.entrant.runnable.has_top_level and not self.entrant.runnable.starts_afresh:
            seconds, outcome = outcome.seconds, self._ask(self._load_seconds, "open")
            outcome.seconds += seconds
        return replace(outcome, verdict="broken") if outcome.verdict == "crash" else outcome

    def expect(self, inputs: list[Args]) -> None:
        """These very objects will be asked about next, in order, so they may be sent in batches."""
        self._coming, self._answered_ahead = {id(args): args for args in inputs}, {}

    def answer(self, args: Args) -> Outcome:
        return self._from_a_batch(args, "answer") or self._call_on(args, "answer")

    def check(self, args: Args, fresh: bool = False, stdin: str | None = None) -> Outcome:
        """One call. Of an entrant that must be pure, it also looks for the faults that no answer shows."""
        if fresh:
            self.forget(at_any_cost=False)
        elif outcome := self._from_a_batch(args, "check", fresh):
            return outcome
        return self._call_on(args, "check", fresh, stdin=stdin)

    def check_quickly(self, args: Args) -> Outcome:
        """With a file's top level run again, but in the same fork. A new one would drown a short call's time."""
        return self._call_on(args, "check", True)

    def count(self, args: Args, most_calls: int, others: Container[str] = ()) -> Outcome:
        return self.watch(args, partial(counting, str(self.entrant.path), most_calls, others))

    def watch(self, args: Args, make_probe: Callable[[], Probe], in_a_new_fork: bool = True) -> Outcome:
        """One call under a probe that is made in the worker. One that imported or compiled is made again."""
        for _ in range(_MOST_COMPILINGS):
            if in_a_new_fork:
                self.forget(at_any_cost=False)
            if not (outcome := self._call_on(args, "watch", make_probe)).warmup:
                break
            in_a_new_fork = True
        return outcome

    def find_memos(self, inputs: list[Args]) -> list[str]:
        self.forget(at_any_cost=False)
        outcome = self._ask(self.limit * (1 + 2 * len(inputs)), "find_memos", inputs)
        return outcome.answer if outcome.verdict == "ok" else []

    def hold(self, inputs: list[Args]) -> Outcome:
        """Keep these inputs for `measure` and `time`."""
        self._process.end_fork()
        try:
            self._held, self._holds = [self._input_for(args) for args in inputs], False
        except OutOfRange as error:
            self._held = []
            return Outcome("out_of_range", message=str(error))
        return self._call("warm_up") if self.entrant.runnable.has_jit else Outcome()

    def measure(self, index: int, what: Measured, on_the_last_copy: bool = False) -> Outcome:
        return self._call("measure", index, what, on_the_last_copy, payload=self._held[index])

    def time_inspection(self, index: int) -> float:
        """The seconds that a look at its answer takes."""
        return self._ask(3 * self.limit, "time_inspection", index).cost

    def touch_pages(self) -> None:
        self._ask(START_SECONDS, "touch_pages", is_a_call=False)

    def time(self, index: int, at_least: float, reuses_input: bool = False, wants_answer: bool = True) -> Outcome:
        outcome = self._call("time", index, at_least, reuses_input, wants_answer, payload=self._held[index])
        return outcome if wants_answer or outcome.verdict != "ok" else replace(outcome, answer=NotSent("not asked for"))

    def _from_a_batch(self, args: Args, name: str, *details: Any) -> Outcome | None:
        """None if it must be asked about alone."""
        if id(args) in self._coming:
            from_here = dropwhile(lambda each: each is not args, self._coming.values())
            self._send_a_batch(list(islice(from_here, _MOST_IN_A_BATCH)), name, *details)
        return self._answered_ahead.pop(id(args), (args, None))[1]

    def _send_a_batch(self, inputs: list[Args], name: str, *details: Any) -> None:
        payload = []
        with suppress(OutOfRange):
            for args in inputs:
                payload.append(self._input_for(args))
        if not payload:
            return
        batch = self._ask(
            min(self.limit, _MOST_SECONDS_FOR_A_BATCH), "in_a_batch", name, payload, *details, payload=payload[0]
        )
        if batch.verdict != "ok":
            self._coming = {}  # which call ended the process cannot be told, so each is made again alone
            self.crash_in_a_batch = batch.message if batch.verdict == "crash" else self.crash_in_a_batch
            return
        batch.answer[-1].errors = batch.errors
        raise_if_out_of_room(" ".join(each.message for each in batch.answer if each.verdict == "crash"))
        for args, outcome in zip(inputs, batch.answer, strict=False):
            self._answered_ahead[id(args)] = self._coming.pop(id(args)), self._read(outcome)

    def _input_for(self, args: Args, stdin: str | None = None) -> Any:
        own = self.entrant.own_input(args) if self.entrant.own_input else args
        return self.entrant.runnable.input_for(self.problem, own, stdin)

    def _call_on(self, args: Args, name: str, *details: Any, stdin: str | None = None) -> Outcome:
        try:
            payload = self._input_for(args, stdin)
        except OutOfRange as error:
            return Outcome("out_of_range", message=str(error))
        return self._call(name, payload, *details, payload=payload)

    def _call(self, *request: Any, payload: Any = None) -> Outcome:
        return self._read(self._ask(self.limit, *request, payload=payload))

    def _read(self, outcome: Outcome) -> Outcome:
        """With the reply turned into an answer."""
        if min(outcome.seconds, outcome.cpu_seconds) > self.limit:
            return timed_out(self.limit)
        if outcome.verdict == "crash" and self.entrant.runnable.is_external:
            return with_standard_error(outcome)
        if outcome.verdict == "ok" and outcome.answer is not None:
            try:
                outcome.answer = self.entrant.runnable.answer_from(self.problem, outcome.answer)
            except ProblemError:
                raise
            except (ValueError, OverflowError):
                self.close()
                return garbled()
        return outcome

    def _ask(self, limit: float, *request: Any, payload: Any = None, is_a_call: bool = True) -> Outcome:
        if not self._process.is_forked and (ready := self._make_ready(payload)).verdict != "ok":
            return ready
        outcome, is_in_a_fork = self._process.ask(limit, *request), self._process.is_forked
        if is_a_call and not is_in_a_fork:
            self._has_answered |= not self._awaits_compiling
            self._awaits_compiling &= payload is None
        if outcome.warmup and outcome.warmup.has_compiled and self.compiles_in_every_call:
            outcome.warmup = None
        if outcome.warmup:
            self.compiling_seconds += outcome.seconds if outcome.warmup.has_compiled else 0
            self._warmups.append((outcome.warmup, payload if outcome.warmup.has_compiled else None))
            self._learned += not is_in_a_fork and not self.entrant.runnable.starts_afresh
        return outcome

    def _make_ready(self, payload: Any) -> Outcome:
        """Bring the process up to date, and fork it if that can be done."""
        if not self._process.is_running and (started := self._start()).verdict != "ok":
            return started
        steps: list[tuple[Any, ...]] = [("meet", payload)] if payload is not None and not self._has_met_an_input else []
        steps += [("learn", *warmup) for warmup in self._warmups[self._learned :]]
        steps += [("hold", self._held)] if self._held and not self._holds else []
        self._has_met_an_input |= payload is not None
        self._learned, self._holds = len(self._warmups), True
        for step in steps:
            if (outcome := self._process.ask(START_SECONDS, *step)).verdict != "ok":
                self.close()
                return outcome
        # Its first call is sure to compile, so that one is not made in a fork only to be made again.
        outcome = self._process.fork() if self.can_fork and not self._awaits_compiling else Outcome()
        self._process.pin(self.core)
        return outcome

    def _start(self) -> Outcome:
        if obstacle := self.entrant.obstacle:
            return Outcome(obstacle.verdict, message=obstacle.reason)
        try:
            if file := self.entrant.runnable.file_to_build():
                refresh_variant(file)
        except BuildError as error:
            return Outcome("broken", message=str(error))
        if self.entrant.runnable.is_external:
            platforms.say_if_programs_get_less_stack()
        self._reset()
        sent, problem = replace(self.entrant, file=UsersFile(), environment=None, own_input=None), self.problem
        setup = Setup(sent, problem.answer, problem.folder, problem.values_folder, self.entrant.environment is not None)
        outcome = self._process.start(partial(Requests, setup))
        if outcome.verdict == "ok":
            outcome = self._process.ask(START_SECONDS, "load")  # for a file, this only imports its libraries
        if outcome.verdict != "ok":
            self.close()
            return replace(outcome, verdict="broken") if outcome.verdict == "crash" else outcome
        uses_numba, has_compiled = outcome.answer, any(warmup.has_compiled for warmup, _ in self._warmups)
        self._awaits_compiling = uses_numba and not has_compiled and not self.entrant.runnable.starts_afresh
        return replace(outcome, answer=None)

    @property
    def _load_seconds(self) -> float:
        return self.entrant.policy.load_seconds or max(self.limit, _LEAST_SECONDS_TO_LOAD)
