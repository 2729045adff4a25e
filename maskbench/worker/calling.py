"""Make one call of the entrant, whatever kind it is, and pack its answer to be sent."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from time import perf_counter
from typing import Any

from maskbench.contract import Args
from maskbench.entrants import runnables
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import LoadEntrant, Probe
from maskbench.suites.state import copier_of
from maskbench.suites.subjects import Subject
from maskbench.system.environment import AUDIT_LATER
from maskbench.transport.answers import NotSent, plain_answer
from maskbench.transport.sealing import unseal
from maskbench.worker import audit, warmups
from maskbench.worker.lazy import Finisher, was_raised_in_finishing
from maskbench.worker.probes import timed
from maskbench.worker.recording import Watched, as_an_answer, record_of, seed_global_generators, watching
from maskbench.worker.runners import Runner, external, python_functions, python_programs, tools

_LOADERS: dict[type[runnables.Runnable], Callable[[Any, LoadEntrant], Runner]] = {
    runnables.Variant: python_functions.load_variant,
    runnables.PickledFunction: python_functions.load_pickled,
    runnables.PythonFunction: python_functions.load_solution,
    runnables.PythonProgram: python_programs.load_python,
    runnables.ExternalFunction: external.load_function,
    runnables.ExternalProgram: external.load_program,
    runnables.Tool: tools.load_tool,
}


class Caller:
    """Loads the entrant with the runner for its kind, and then calls it."""

    def __init__(self, request: LoadEntrant, subject: Subject | None = None) -> None:
        self.entrant, self.recording, self._has_rivals = request.entrant, request.recording, request.has_rivals
        self._subject, self._request = subject, request
        self._copy: Callable[[], Callable[[], Any]] | None = None
        if subject:
            self.runner = python_functions.runner_for(subject.call, request)
        else:
            self.runner = _LOADERS[type(self.entrant.runnable)](self.entrant.runnable, request)

    def copy_state(self, is_wanted: bool) -> None:
        """Have each call of a suite's benchmark made on a new copy of its state, or no longer."""
        if self._subject:
            self._copy = copier_of(self._subject.call, self._subject.suite) if is_wanted else None
            self.runner = python_functions.runner_for(self._subject.call, self._request)

    def call(
        self, payload: Any, args: Any, probe: Probe, reruns_top_level: bool = True, is_timed: bool = False
    ) -> Outcome:
        """Call it under the probe, on these arguments that were opened from the payload.

        If its answers are known to be lazy, they are finished under the probe too. An exception that counts as an
        answer is returned as one.
        """
        if self._copy:
            self.runner = python_functions.runner_for(self._copy(), self._request)
        if (depth := warmups.lazy_depth()) is not None:
            probe = _finishing(probe, Finisher(self._has_rivals, depth) if is_timed else Finisher(self._has_rivals))
        if self.recording:
            seed_global_generators(payload)
        start = perf_counter()
        try:
            outcome = self.runner.run(args, reruns_top_level, probe)
        except (Exception, SystemExit) as error:
            seconds = perf_counter() - start
            if (raised := self.recording and as_an_answer(error, self.recording)) is None:
                raise
            outcome = Outcome(answer=raised, seconds=seconds, cpu_seconds=seconds)
            if was_raised_in_finishing(error):
                outcome.lazy_parts = frozenset({"raises only when its answer is used"})
        outcome.warmup = outcome.warmup or warmups.take_new()
        return outcome

    def answered(
        self, payload: Any, args: Any, probe: Probe, reruns_top_level: bool = True, is_timed: bool = False
    ) -> Outcome:
        """Make one call as `call` does, and return the outcome with its answer in a form that can be sent."""
        if self.recording is None:
            return self.packed(self.call(payload, args, probe, reruns_top_level), payload, args)
        if self._subject and not is_timed:
            return self._collected(self._subject, payload)
        is_seeded = "numpy.random" in sys.modules
        with watching() if self.recording.is_strict and not is_timed else nullcontext() as watched:
            outcome = self.call(payload, args, probe)
        if not is_seeded and "numpy.random" in sys.modules:  # it was first imported in this very call
            again = self.answered(payload, unseal(payload, may_share=True), probe, is_timed=is_timed)
            again.warmup = outcome.warmup
            return again
        return self.packed(outcome, payload, args, watched, is_timed)

    def _collected(self, subject: Subject, payload: Any) -> Outcome:
        """Run a suite's benchmark for its answer, which is never done in a timed call."""
        assert self.recording
        os.environ.update(json.loads(os.environ.pop(AUDIT_LATER, "{}")))
        audit.start()
        seed_global_generators(payload)
        with watching() as watched:
            outcome = timed(subject.collect, ())
        collected, outcome.warmup = outcome.answer, warmups.take_new()
        outcome.answer, outcome.input_change = collected.answer, "content" if collected.spoils_its_state else None
        if collected.answer is None:
            return replace(outcome, answer=NotSent("absent: it computes no value that can be kept"))
        return self.packed(outcome, payload, (), watched, is_timed=False)

    def packed(
        self, outcome: Outcome, payload: Any, afterwards: Any, watched: Watched | None = None, is_timed: bool = True
    ) -> Outcome:
        """Return the outcome with its answer in a form that can be sent."""
        answers = self.recording.answers if self.recording else "returned"
        if answers == "none" or (answers == "collected" and is_timed):
            outcome.answer = NotSent("not asked for")
        elif self.recording:
            outcome.answer = record_of(outcome, payload, afterwards, self.recording, watched, is_timed)
        elif self.runner.is_bare_call:
            outcome.answer = plain_answer(outcome.answer)
        if self.runner.is_bare_call:
            warmups.take_new()  # what that imported is none of the entrant's doing
        return outcome


def _finishing(probe: Probe, finisher: Finisher) -> Probe:
    """Return a probe that also does whatever work the answer has put off."""

    def finishing_probe(function: Callable[..., Any], args: Args) -> Outcome:
        outcome = probe(lambda *args: finisher.finished(function(*args)), args)
        warmups.note_lazy_depth(finisher.deepest or 0)
        outcome.lazy_parts = finisher.lazy_parts
        return outcome

    return finishing_probe
