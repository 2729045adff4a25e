"""One entrant's worker, as the check, the race and the profilers use it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from maskbench.contract import Args, OutOfRange
from maskbench.entrants.entrant import Entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol import requests
from maskbench.protocol.outcome import Outcome, garbled, timed_out, with_standard_error
from maskbench.supervising.batches import Batches
from maskbench.supervising.entrant_process import MOST_COMPILINGS, EntrantProcess
from maskbench.system.tools import most_at_once
from maskbench.text.errors import ProblemError
from maskbench.transport.answers import NotSent
from maskbench.transport.records import CallRecord

_LEAST_SECONDS_TO_LOAD = 2  # a judge's usual limit, so that a short --timeout does not fail a file's top level


class Worker:
    """Turns a problem's inputs into requests, and the replies into answers. `process` manages the process itself."""

    def __init__(
        self, problem: LoadedProblem, entrant: Entrant, limit: float, variables: dict[str, str] | None = None
    ) -> None:
        self.problem, self.entrant = problem, entrant
        self.limit = limit  # in seconds, for one call
        self.process = EntrantProcess(problem, entrant, variables)
        # A program's runs share nothing, and most of their time goes to starting it, so other cores can take some.
        helpers = most_at_once() - 1 if entrant.runnable.prints_answer and not entrant.runnable.has_jit else 0
        self._processes = [self.process, *(EntrantProcess(problem, entrant, variables) for _ in range(helpers))]
        self.batches = Batches(self._processes, self._payload_for)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for process in self._processes:
            process.close()

    def load(self) -> Outcome:
        """Start the entrant afresh, and run a file's top level. The outcome's time is that of the import."""
        outcome, runnable = self.process.start_afresh(), self.entrant.runnable
        if outcome.verdict == "ok" and runnable.has_top_level and not runnable.starts_afresh:
            limit = self.entrant.policy.load_seconds or max(self.limit, _LEAST_SECONDS_TO_LOAD)
            seconds, outcome = outcome.seconds, self.process.ask(limit, requests.RunTopLevel())
            outcome.seconds += seconds
        return replace(outcome, verdict="broken") if outcome.verdict == "crash" else outcome

    def check(
        self,
        args: Args,
        fresh: bool = False,
        stdin: str | None = None,
        *,
        checks_purity: bool = True,
        in_a_new_fork: bool = True,
    ) -> Outcome:
        """Make one call, and return its answer.

        A fresh call runs a file's top level again, in a new fork unless that would drown the time of a short call.
        """
        if fresh and in_a_new_fork:
            self.process.end_fork()
        elif not fresh and (outcome := self.batches.outcome_of(args, self.limit, checks_purity)):
            return self._with_its_answer(outcome)
        return self._ask_about(args, stdin, lambda payload: requests.Call(payload, fresh, checks_purity))

    def watch(self, args: Args, make_probe: Callable[[], requests.Probe], in_a_new_fork: bool = True) -> Outcome:
        """Make one call under a probe, which is made in the worker. Its answer is not sent."""
        if in_a_new_fork:
            self.process.end_fork()
        return self.without_warmup(lambda: self._ask_about(args, None, lambda each: requests.Watch(each, make_probe)))

    def hold(self, inputs: list[Args]) -> Outcome:
        """Have the worker keep these inputs, for the requests that name one by its index."""
        try:
            self.process.hold([self._payload_for(args) for args in inputs])
        except OutOfRange as error:
            self.process.hold([])
            return Outcome("out_of_range", message=str(error))
        return self.ask(requests.WarmUpJit()) if self.entrant.runnable.has_jit else Outcome()

    def answer_at_start(self, args: Args) -> None:
        self.process.answer_at_start(self._payload_for(args))

    def ask(self, request: requests.EntrantRequest) -> Outcome:
        """Send a request that makes one call, within the limit for a call."""
        outcome = self._with_its_answer(self.process.ask(self.limit, request))
        if (
            isinstance(request, requests.Time)
            and not request.sends_answer
            and outcome.verdict == "ok"
            and outcome.answer is None
        ):
            outcome.answer = NotSent("not asked for")
        return outcome

    def without_warmup(self, call: Callable[[], Outcome]) -> Outcome:
        """Return the outcome of a call that imported and compiled nothing.

        One that did is made again in a new fork, which the worker has then done that work for.
        """
        for _ in range(MOST_COMPILINGS):
            if not (outcome := call()).warmup:
                break
            self.process.end_fork()
        return outcome

    def _payload_for(self, args: Args, stdin: str | None = None) -> Any:
        own = self.entrant.own_input(args) if self.entrant.own_input else args
        return self.entrant.runnable.input_for(self.problem, own, stdin)

    def _ask_about(
        self, args: Args, stdin: str | None, request_for: Callable[[Any], requests.EntrantRequest]
    ) -> Outcome:
        try:
            payload = self._payload_for(args, stdin)
        except OutOfRange as error:
            return Outcome("out_of_range", message=str(error))
        return self.ask(request_for(payload))

    def _with_its_answer(self, outcome: Outcome) -> Outcome:
        """Return the outcome with the worker's reply read as one of the problem's answers."""
        has_compiled = outcome.warmup is not None and outcome.warmup.has_compiled
        if min(outcome.seconds, outcome.cpu_seconds) > self.limit and not has_compiled:
            return timed_out(self.limit)
        if outcome.verdict == "crash" and self.entrant.runnable.is_external:
            return with_standard_error(outcome)
        if isinstance(outcome.answer, CallRecord) and (side := self.entrant.environment_for(self.problem)):
            outcome.answer = outcome.answer.reworded(side.with_repository_paths)
        if outcome.verdict == "ok" and outcome.answer is not None:
            try:
                outcome.answer = self.entrant.runnable.answer_from(self.problem, outcome.answer)
            except ProblemError:
                raise
            except (ValueError, OverflowError):
                self.close()
                return garbled()
        return outcome
