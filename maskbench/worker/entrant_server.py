"""Answer requests about an entrant, in its worker. protocol/requests.py says what each request means."""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle
from time import monotonic, perf_counter
from typing import Any, Literal, assert_never

from maskbench.comparing import Rules, tally_of
from maskbench.comparing.kinds import kind_of
from maskbench.contract import Args
from maskbench.entrants.runnables import Benchmark
from maskbench.protocol import requests
from maskbench.protocol.outcome import Outcome
from maskbench.suites.subjects import SetUp, SuiteModule
from maskbench.system.pages import touch_pages
from maskbench.transport.arrivals import empty_container
from maskbench.transport.sealing import is_changed, unseal
from maskbench.worker import probes, warmups
from maskbench.worker.bytecode import keep_bytecode
from maskbench.worker.calling import Caller
from maskbench.worker.opened_files import noting_opened_files
from maskbench.worker.recording import has_drawn_from_global_generators
from maskbench.worker.steps import counting_steps
from maskbench.worker.timing import HeldInputs, time_a_typical_call

_JIT_SECONDS = 0.4  # by which HotSpot and V8 have compiled a hot loop
_BATCH_SECONDS = 0.2  # a fifth of the time that a batch is allowed, which leaves room for one slow call


class EntrantServer:
    """Holds the loaded entrant and the inputs of one size. A fork of the worker inherits both."""

    def __init__(self) -> None:
        self._held = HeldInputs([])

    def load(self, request: requests.LoadEntrant, serve: Callable[[Outcome], None]) -> Outcome:
        """Load the entrant. The outcome has the time that this took, and says whether it uses Numba.

        That of a suite's benchmark goes to `serve`, which answers the later requests, and this returns after those.
        """
        if not isinstance(runnable := request.entrant.runnable, Benchmark):
            return self._loaded(probes.timed(Caller, (request,)))
        self._set_up(runnable.name, lambda subject: serve(self._loaded(probes.timed(Caller, (request, subject)))))
        return Outcome()

    def import_suite(self, request: requests.ImportSuite, serve: Callable[[Outcome], None]) -> None:
        """Import a suite's module, and have `serve` answer the later requests while its own tool is running."""

        def on_imported(set_up: SetUp) -> None:
            self._set_up = set_up
            keep_bytecode()
            serve(Outcome())

        sys.dont_write_bytecode = True
        module: SuiteModule = pickle.loads(request.module)
        module.load(on_imported)

    def _loaded(self, outcome: Outcome) -> Outcome:
        self._caller: Caller = outcome.answer
        outcome.answer = warmups.uses_numba()
        keep_bytecode()
        warmups.take_new()
        return outcome

    def answer(self, request: requests.EntrantRequest) -> Outcome:
        """Do what the request asks, and return the outcome to send back."""
        match request:
            case requests.Call():
                return self._call(request)
            case requests.Batch(calls):
                return self._batch(calls)
            case requests.Watch():
                return self._watch(request)
            case requests.Measure():
                return self._measure(request)
            case requests.SeekMemories(index, emptied):
                return self._seek_memories(index, emptied)
            case requests.Time():
                return time_a_typical_call(self._caller, self._held, request)
            case requests.WarmUpJit():
                return self._warm_up_jit()
            case requests.RunTopLevel():
                outcome = probes.timed(self._caller.runner.run_top_level, ())
                outcome.warmup = warmups.take_new()
                return outcome
            case requests.ImportInputTypes(payload):
                unseal(payload, may_share=True)
            case requests.RepeatWarmup():
                outcome = probes.timed(self._repeat_warmup, (request,))
                keep_bytecode()
                warmups.take_new()
                return outcome
            case requests.Prepare(function):
                function()
            case requests.Hold(payloads, copies_state):
                self._caller.copy_state(copies_state)
                self._held = HeldInputs(payloads)
            case requests.TouchPages():
                touch_pages()
                probes.warm_up_the_stopwatch()
            case _:
                assert_never(request)
        warmups.take_new()  # what was imported in getting ready is none of the next call's doing
        return Outcome()

    def _call(self, request: requests.Call) -> Outcome:
        args = unseal(request.payload, may_share=True)
        probe = probes.checked if request.checks_purity else probes.timed
        if not self._caller.recording or warmups.uses_numba():  # whose first call is made in the worker itself
            return self._caller.answered(request.payload, args, probe, request.reruns_top_level)
        written: set[str] = set()
        outcome = self._caller.answered(request.payload, args, _noting_writes(probe, written))
        outcome.files = frozenset(written)
        return outcome

    def _seek_memories(self, index: int, emptied: int | None) -> Outcome:
        if emptied is not None:
            empty_container(emptied)
        args, probe = self._held.new_copy(index), counting_steps(str(self._caller.entrant.path))
        with noting_opened_files() as opened:
            outcome = self._caller.call(self._held.payload(index), args, probe)
        outcome.answer, outcome.files = None, frozenset(opened.read - opened.written)
        return outcome

    def _batch(self, calls: list[requests.Call]) -> Outcome:
        """Make the calls in turn. Stop after one that fails, imports or compiles, or when the batch's time is up."""
        outcomes, end = [], monotonic() + _BATCH_SECONDS
        for call in calls:
            try:
                outcomes.append(last := self._call(call))
            except BaseException as error:
                outcomes.append(last := probes.outcome_of_error(error))
            if last.verdict != "ok" or last.warmup or monotonic() > end:
                break
        return Outcome(answer=outcomes, warmup=last.warmup)

    def _watch(self, request: requests.Watch) -> Outcome:
        probe = request.make_probe()
        warmups.take_new()  # the probe's own imports are no reason to make a long call again
        outcome = self._caller.call(request.payload, unseal(request.payload), probe)
        outcome.answer = None
        return outcome

    def _measure(self, request: requests.Measure) -> Outcome:
        """Make one call on a held input, and measure the one thing that the request names."""
        caller, held, index = self._caller, self._held, request.index
        payload = held.payload(index)
        args = held.kept_copies[index] if request.reuses_last_copy else held.new_copy(index)
        if request.what == "memory":
            return caller.answered(payload, args, probes.with_memory, is_timed=True)
        probe = counting_steps(str(caller.entrant.path)) if request.what == "steps" else probes.timed
        outcome = caller.call(payload, args, probe)
        outcome.answer, held.kept_copies = None, {index: args}
        if request.what == "change":
            outcome.input_change = self._input_change(payload, args)
        return outcome

    def _input_change(self, payload: Any, afterwards: Args) -> Literal["content", "caches"] | None:
        """Return what the last call did to its input. The state of the global generators is a part of that."""
        if not self._caller.runner.is_bare_call or (
            self._caller.recording and has_drawn_from_global_generators(payload)
        ):
            return "content"
        if not is_changed(payload, afterwards):
            return None
        if not any(kind_of(each) in ("object", "record") for each in afterwards):
            return "content"
        tally = tally_of(afterwards, unseal(payload), Rules(0.0, is_strict=True, are_arguments=True))
        return "content" if tally.difference() or tally.private - tally.cached else "caches"

    def _repeat_warmup(self, request: requests.RepeatWarmup) -> None:
        """Import what a call in a fork imported. If that call compiled, make it again here."""
        runner = self._caller.runner
        warmups.repeat_warmup(request.warmup, self._caller.entrant.runnable.has_top_level)
        if not request.warmup.has_compiled:
            return
        with suppress(Exception):  # if it fails again, that is seen in a call that counts
            if request.payload is None:
                runner.run_top_level()
            elif runner.run_here:
                runner.run_here(request.payload)
            else:
                runner.run(unseal(request.payload), True, probes.timed)

    def _warm_up_jit(self) -> Outcome:
        """Call the entrant on each held input in turn, until its JIT has had time to compile."""
        end = perf_counter() + _JIT_SECONDS
        for index in cycle(range(len(self._held))):
            outcome = self._call(requests.Call(self._held.payload(index), reruns_top_level=True, checks_purity=False))
            if outcome.verdict != "ok" or perf_counter() > end:
                break
        return outcome


def _noting_writes(probe: requests.Probe, written: set[str]) -> requests.Probe:
    def noting_probe(function: Callable[..., Any], args: Args) -> Outcome:
        with noting_opened_files() as opened:
            outcome = probe(function, args)
        written.update(path for path in opened.written if "__pycache__" not in path)
        return outcome

    return noting_probe
