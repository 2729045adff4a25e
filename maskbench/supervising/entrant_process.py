"""Keep one entrant's process ready for calls: started, warmed up, and forked so that it remembers none of them."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from maskbench.compiling.stale import BuildError, refresh_variant
from maskbench.entrants.entrant import Entrant, UsersFile
from maskbench.entrants.runnables import Benchmark
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol import requests
from maskbench.protocol.outcome import Outcome, Warmup
from maskbench.supervising.launcher import Stopped
from maskbench.supervising.process import START_SECONDS, Process
from maskbench.supervising.suite_launcher import SECONDS_TO_IMPORT_A_SUITE, Importer
from maskbench.system import platforms
from maskbench.system.environment import AUDIT_LATER
from maskbench.system.threads import ONE_THREAD_FOR_BLAS, thread_variables
from maskbench.transport.sealing import identity_of

_TEAR_DOWN_SECONDS = 30
MOST_COMPILINGS = 6  # that the check has repeated; a few signatures need a few, and JAX would need one for every size


@dataclass
class _Readiness:
    """What the process that is now running has been through."""

    warmups_repeated: int = 0
    holds_the_inputs: bool = False
    has_imported_input_types: bool = False
    is_starting_up: bool = True  # until it has answered an input
    is_set_up: bool = False  # by a suite, which may have something to undo
    has_made_a_call: bool = False  # itself, and not in a fork
    awaits_compiling: bool = False  # its first call is sure to compile, so that one is not made in a fork


class EntrantProcess:
    """Starts when it is first asked, and again after a call that ended it.

    It loads the entrant, and repeats the imports and the compiling that its calls are seen to need. The calls
    are made in forks of it. Where a fork is not known to be safe, it makes them itself.
    """

    def __init__(self, problem: LoadedProblem, entrant: Entrant, variables: dict[str, str] | None) -> None:
        self._problem, self._entrant = problem, entrant
        policy = entrant.policy
        threads = thread_variables(problem.threads) if policy.has_the_users_threads else ONE_THREAD_FOR_BLAS
        variables = {**threads, **(variables or {})}
        environment = entrant.environment_for(problem)
        new_process = partial(Process, policy.memory, variables, environment, policy.recursion)
        self._importer, self._shares_the_import = None, True
        if isinstance(entrant.runnable, Benchmark):
            # Its set-up is slow to run twice, so only the fork that collects its answer is audited.
            variables[AUDIT_LATER] = json.dumps(environment.audit_variables if environment else {})
            new_process = partial(new_process, is_audited=False)
            self._importer = Importer(entrant.runnable.module, environment, new_process)
        self._process = new_process()
        self._prepare: Callable[[], None] | None = None
        self._warmups: list[requests.RepeatWarmup] = []
        self._held: list[Any] = []
        self._copies_state = False
        self._ready = _Readiness()
        self.core: int | None = None  # that its next forks are kept on
        self.startup_seconds = 0.0  # of the latest process: its load, its warmups and its first call
        self._compiled_for: set[str | bytes] = set()  # the inputs, by their identity
        self.compiling_seconds = 0.0  # of the calls in which it compiled

    @property
    def can_fork(self) -> bool:
        return not self._entrant.runnable.starts_afresh and (self._process.is_forked or self._process.can_fork)

    def close(self) -> None:
        if self._ready.is_set_up:
            self._ready.is_set_up = False
            self._process.end_fork()
            with suppress(Stopped):  # it has ended already
                self._process.ask(_TEAR_DOWN_SECONDS, requests.TearDown())
        self._process.close()

    def close_with_its_imports(self) -> None:
        """End the process. Those that follow import everything for themselves."""
        self._shares_the_import = False
        self.close()

    def close_with_its_interpreter(self) -> None:
        """End the process. The next is forked from a new interpreter, which lies at other addresses."""
        self.close_with_its_imports()
        self._process.wants_its_own_launcher = True

    def start_like(self, other: "EntrantProcess", prepare: Callable[[], None]) -> None:
        """From now on start with this function, and then go through all the warmups that another has."""
        self.close_with_its_imports()
        self.stop_auditing()
        self._prepare, self._warmups = prepare, list(other._warmups)

    def end_fork(self) -> None:
        """Have the next call made in a new fork, if the process can fork."""
        self._process.end_fork()

    def forget(self) -> None:
        """Make sure that the next call finds nothing of the earlier ones, even if that costs a new process."""
        self.end_fork()
        if self._ready.has_made_a_call and not self._entrant.runnable.starts_afresh:
            self.close()

    def release_memory(self) -> None:
        """Give up the memory that its calls took, but keep whatever is slow to start."""
        self.end_fork()
        if self._entrant.runnable.is_external:
            self.close()

    def stop_auditing(self) -> None:
        """Make ready for timed calls, which the audit of opened paths would slow."""
        self._process.stop_auditing()

    def start_afresh(self) -> Outcome:
        """Forget every call, and load the entrant if need be. The outcome's time is that of the import."""
        self.release_memory()
        self.forget()
        return Outcome() if self._process.is_running else self._start()

    def hold(self, payloads: list[Any]) -> None:
        """Have the process keep these inputs from its next request on, even if it must be started again."""
        self.end_fork()
        self._held, self._ready.holds_the_inputs = payloads, False

    def copy_state(self, is_wanted: bool) -> None:
        """Have each call of a suite's benchmark made on a new copy of what was set up, or no longer."""
        self.forget()
        self._copies_state, self._ready.holds_the_inputs = is_wanted, False

    def answer_at_start(self, payload: Any) -> None:
        """Have the process answer this input before it is forked, so that what is set up at first use is inherited."""
        self.end_fork()
        self._warmups.append(requests.RepeatWarmup(Warmup(has_compiled=True), payload))

    def touch_pages(self) -> None:
        self.ask(START_SECONDS, requests.TouchPages())

    def ask(self, limit: float, request: requests.EntrantRequest) -> Outcome:
        """Send a request to the fork, or to the process itself if it has none, and note any warmup that it caused."""
        payload = self._payload_in(request)
        if not self._process.is_forked and (readied := self._make_ready(payload)).verdict != "ok":
            return readied
        outcome, is_in_a_fork = self._process.ask(limit, request), self._process.is_forked
        if not is_in_a_fork and not isinstance(request, requests.TouchPages):
            self._ready.has_made_a_call |= not self._ready.awaits_compiling
            self._ready.awaits_compiling &= payload is None
        if self._ready.is_starting_up and payload is not None:
            self.startup_seconds += outcome.own_seconds
            self._ready.is_starting_up = False
        if outcome.warmup:
            self._note_warmup(outcome, payload, is_in_a_fork, isinstance(request, requests.Call | requests.Batch))
        return outcome

    def _note_warmup(self, outcome: Outcome, payload: Any, is_in_a_fork: bool, is_checking: bool) -> None:
        """Have the process repeat what this call imported and compiled.

        An entrant that compiles for one input twice does so in every call. That is no warmup, and it pays for it.
        """
        assert outcome.warmup
        warmup = outcome.warmup
        if warmup.has_compiled:
            if (identity := identity_of(payload)) in self._compiled_for:
                outcome.warmup = None
                return
            self.compiling_seconds += outcome.seconds
            if is_checking and len(self._compiled_for) >= MOST_COMPILINGS:
                return
            self._compiled_for.add(identity)
        self._warmups.append(requests.RepeatWarmup(warmup, payload if warmup.has_compiled else None))
        if not (is_in_a_fork or self._entrant.runnable.starts_afresh):
            self._ready.warmups_repeated += 1  # the process has just done that itself

    def _payload_in(self, request: requests.EntrantRequest) -> Any:
        """Return the input that the request calls the entrant on, or None if it names none."""
        match request:
            case requests.Call(payload) | requests.Watch(payload) | requests.Batch([requests.Call(payload), *_]):
                return payload
            case requests.Measure(index) | requests.SeekMemories(index) | requests.Time(index):
                return self._held[index]
        return None

    def _make_ready(self, payload: Any) -> Outcome:
        """Bring the process up to date, and fork it if that can be done."""
        if not self._process.is_running and (started := self._start()).verdict != "ok":
            return started
        ready, steps = self._ready, list[requests.EntrantRequest]()
        if payload is not None and not ready.has_imported_input_types:
            steps.append(requests.ImportInputTypes(payload))
            ready.has_imported_input_types = True
        steps += self._warmups[ready.warmups_repeated :]
        if self._held and not ready.holds_the_inputs:
            steps.append(requests.Hold(self._held, self._copies_state))
        ready.warmups_repeated, ready.holds_the_inputs = len(self._warmups), True
        for step in steps:
            if (outcome := self._process.ask(START_SECONDS, step)).verdict != "ok":
                self.close()
                return outcome
            if ready.is_starting_up and isinstance(step, requests.RepeatWarmup):
                self.startup_seconds += outcome.own_seconds
        outcome = self._process.fork() if self.can_fork and not ready.awaits_compiling else Outcome()
        self._process.pin(self.core)
        return outcome

    def _start(self) -> Outcome:
        entrant, runnable = self._entrant, self._entrant.runnable
        if obstacle := entrant.obstacle:
            return Outcome(obstacle.verdict, message=obstacle.reason)
        try:
            if file := runnable.file_to_build():
                refresh_variant(file)
        except BuildError as error:
            return Outcome("broken", message=str(error))
        if runnable.is_external:
            platforms.say_if_programs_get_less_stack()
        self._ready = _Readiness()
        if (outcome := self._start_and_load()).verdict != "ok":
            self.close()
            return replace(outcome, verdict="broken") if outcome.verdict == "crash" else outcome
        self.startup_seconds, self._ready.is_set_up = outcome.own_seconds, isinstance(runnable, Benchmark)
        uses_numba, has_compiled = outcome.answer, any(each.warmup.has_compiled for each in self._warmups)
        self._ready.awaits_compiling = uses_numba and not has_compiled and not runnable.starts_afresh
        return replace(outcome, answer=None)

    def _start_and_load(self) -> Outcome:
        steps: list[tuple[float, requests.Request]] = [(START_SECONDS, self._request_to_load())]
        if self._importer and self._shares_the_import and self._importer.start_by_forking(self._process):
            return self._process.ask(*steps[0])
        if self._importer:  # it imports the module itself, which also says what is wrong with that
            steps.insert(0, (SECONDS_TO_IMPORT_A_SUITE, requests.ImportSuite(self._importer.module)))
        if self._prepare:
            steps.insert(0, (START_SECONDS, requests.Prepare(self._prepare)))
        outcome = self._process.start()
        for step in steps:
            outcome = self._process.ask(*step) if outcome.verdict == "ok" else outcome
        return outcome

    def _request_to_load(self) -> requests.LoadEntrant:
        problem, entrant = self._problem, self._entrant
        recording = None
        if problem.values_folder:
            # A reference is another function, so in the gate it need not have the same types or output.
            is_strict = problem.level == "strict" or (problem.level == "gate" and not entrant.policy.decides)
            recording = requests.Recording(
                problem.values_folder,
                problem.raises,
                takes_any_exception=problem.level != "rivals" and problem.answers == "returned",
                is_strict=is_strict,
                is_for_another_side=entrant.environment is not None,
                answers=problem.answers,
            )
        # These parts hold functions that work only in this process.
        sendable = replace(entrant, file=UsersFile(), environment=None, own_input=None)
        return requests.LoadEntrant(sendable, problem.answer, problem.folder, recording)
