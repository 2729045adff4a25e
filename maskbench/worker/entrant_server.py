"""What can be asked of an entrant, inside its worker."""

import gc
import math
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import cycle
from time import monotonic, perf_counter
from typing import Any

from maskbench.comparing import difference_between
from maskbench.contract import Args
from maskbench.entrants import runnables
from maskbench.protocol.outcome import Outcome, Warmup
from maskbench.protocol.requests import Measured, Setup
from maskbench.system.pages import touch_pages
from maskbench.transport.answers import plain_answer
from maskbench.transport.pickling import dumps
from maskbench.transport.sealing import is_changed, sealed_answer, unseal
from maskbench.worker import probes, warmups
from maskbench.worker.lazy import Finisher, holds_a_users_object
from maskbench.worker.memos import filled_containers, memos_among
from maskbench.worker.runners import external, python_functions, python_programs
from maskbench.worker.steps import counting_steps

_SHORT_SECONDS = 200e-6
_WARMING_SECONDS = 0.4
_BATCH_SECONDS = 0.2
_MOST_IN_A_LOOP = 200_000
_CALLS_TO_WARM_OUR_OWN_CODE = 20
_LOADERS: dict[type[runnables.Runnable], Callable[[Any, Setup], probes.Runner]] = {
    runnables.Variant: python_functions.load_variant,
    runnables.PickledFunction: python_functions.load_pickled,
    runnables.PythonFunction: python_functions.load_solution,
    runnables.PythonProgram: python_programs.load_python,
    runnables.ExternalFunction: external.load_function,
    runnables.ExternalProgram: external.load_program,
}


class Requests:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.entrant = setup, setup.entrant
        self._held: list[bytes] = []
        self._copies: dict[int, Any] = {}  # of held inputs, for an entrant that leaves them as they are
        self._counts: dict[int, int] = {}  # of the calls on each that fill a turn

    def load(self) -> Outcome:
        start = perf_counter()
        self._runner = _LOADERS[type(self.entrant.runnable)](self.entrant.runnable, self.setup)
        seconds = perf_counter() - start
        warmups.take_new()
        return Outcome(answer=warmups.uses_numba(), seconds=seconds)

    def meet(self, payload: Any) -> Outcome:
        """Import whatever its inputs are made of."""
        unseal(payload, may_share=True)
        warmups.take_new()
        return Outcome()

    def open(self) -> Outcome:
        outcome = probes.timed(self._runner.open, ())
        outcome.warmup = warmups.take_new()
        return outcome

    def learn(self, warmup: Warmup, payload: Any) -> Outcome:
        """`given` is the input that it compiled for, if any."""
        warmups.repeat_warmup(warmup, self.entrant.runnable.has_top_level)
        with suppress(Exception):  # if it fails again, that is seen in a call that counts
            if warmup.has_compiled and payload is None:
                self._runner.open()
            elif warmup.has_compiled and self._runner.run_here:
                self._runner.run_here(payload)
            elif warmup.has_compiled:
                self._runner.run(unseal(payload), True, probes.timed)
        warmups.take_new()
        return Outcome()

    def answer(self, payload: Any) -> Outcome:
        return self._call(payload, False, probes.timed)

    def check(self, payload: Any, fresh: bool) -> Outcome:
        return self._call(payload, fresh, probes.checked)

    def in_a_batch(self, name: str, inputs: list[Any], *details: Any) -> Outcome:
        """That request on each input in turn, until one fails or a short time is up. The outcomes are the answer."""
        outcomes, end = [], monotonic() + _BATCH_SECONDS
        for payload in inputs:
            try:
                outcomes.append(last := getattr(self, name)(payload, *details))
            except BaseException as error:
                outcomes.append(last := probes.failure(error))
            if last.verdict != "ok" or last.warmup or monotonic() > end:
                break
        return Outcome(answer=outcomes, warmup=last.warmup)

    def watch(self, payload: Any, make_probe: Callable[[], probes.Probe]) -> Outcome:
        """Its answer is not sent."""
        probe = make_probe()
        warmups.take_new()  # the probe's own imports are no reason to make a long call again
        outcome = self._run(unseal(payload), True, probe)
        outcome.answer = None
        return outcome

    def find_memos(self, inputs: list[Any]) -> Outcome:
        """With no inputs, it says which containers might be memos. With them, which are."""

        def probe(function: Callable[..., Any], args: Args) -> Outcome:
            def call(payload: Any) -> object:
                return Finisher().finished(function(*unseal(payload)))

            found = filled_containers(function)
            return Outcome(answer=memos_among(found, [partial(call, each) for each in inputs]) if inputs else [*found])

        return self._runner.run((), True, probe)

    def time_inspection(self, index: int) -> Outcome:
        """At its answer to a held input, as comparing takes one. It is no time unless the user's code could run."""

        def look_at(answer: Any) -> None:
            with suppress(Exception):
                difference_between(answer, pickle.loads(dumps(answer)), None)

        answer = self._run(self._new_copy(index), True, probes.timed).answer
        looked = probes.timed(look_at, (answer,)) if holds_a_users_object(answer) else Outcome()
        warmups.take_new()
        return looked

    def hold(self, inputs: list[Any]) -> Outcome:
        self._held, self._copies, self._counts = [dumps(payload) for payload in inputs], {}, {}
        warmups.take_new()
        return Outcome()

    def warm_up(self) -> Outcome:
        """Long enough for a JIT to compile what the held inputs use."""
        end = perf_counter() + _WARMING_SECONDS
        for payload in cycle(self._held):
            outcome = self._call(pickle.loads(payload), True, probes.timed)
            if outcome.verdict != "ok" or perf_counter() > end:
                break
        return outcome

    def measure(self, index: int, what: Measured, on_the_last_copy: bool) -> Outcome:
        """One call on a held input. Only one whose memory is measured sends its answer."""
        payload = pickle.loads(self._held[index])
        args = self._copies[index] if on_the_last_copy else self._new_copy(index)
        if what == "memory":
            return self._sent(self._run(args, True, probes.with_memory), payload, args)
        outcome = self._run(args, True, counting_steps(str(self.entrant.path)) if what == "steps" else probes.timed)
        outcome.answer, self._copies = None, {index: args}
        outcome.has_changed_input = what == "change" and (not self._runner.is_bare_call or is_changed(payload, args))
        return outcome

    def touch_pages(self) -> Outcome:
        touch_pages()
        for _ in range(_CALLS_TO_WARM_OUR_OWN_CODE):
            probes.timed_lightly(int, ())
        return Outcome()

    def time(self, index: int, at_least: float, reuses_input: bool, wants_answer: bool) -> Outcome:
        """A typical call, of as many as fill `at_least` seconds."""
        if reuses_input and self._runner.is_bare_call:
            outcome, args, count = self._time_in_a_loop(index, at_least)
        else:
            (outcome, args), count = self._time_singly(index, at_least), 1
        answer = outcome.answer
        if wants_answer or outcome.verdict != "ok":
            self._sent(outcome, pickle.loads(self._held[index]), args)
        else:
            outcome.answer = None
        if self._runner.is_bare_call and outcome.cost > _SHORT_SECONDS:
            # A loop frees each answer but its last, so that one is charged here.
            last = [answer]
            del answer
            freeing = probes.timed(last.clear, ()).cpu_seconds / count
            outcome.seconds, outcome.cpu_seconds = outcome.seconds + freeing, outcome.cpu_seconds + freeing
        return outcome

    def _time_in_a_loop(self, index: int, at_least: float) -> tuple[Outcome, Any, int]:
        if index not in self._copies:
            self._copies[index] = unseal(pickle.loads(self._held[index]), may_share=True)
        args, count = self._copies[index], self._counts.get(index, 1)
        gc.collect(1)
        while True:
            outcome = self._run(args, True, probes.repeated(count), is_timed=True)
            if outcome.verdict != "ok" or 2 * count * outcome.seconds >= at_least or count == _MOST_IN_A_LOOP:
                self._counts[index] = count
                return outcome, args, count
            count = math.ceil(min(100 * count, _MOST_IN_A_LOOP, at_least / max(outcome.seconds, 1e-9)))

    def _time_singly(self, index: int, at_least: float) -> tuple[Outcome, Any]:
        outcomes: list[Outcome] = []
        self._copies = {}
        if not self._runner.is_bare_call:
            gc.collect()  # what the last run of a file left behind
        end, probe = perf_counter() + at_least, probes.timed
        spent = 0.0
        while not outcomes or (spent < at_least and perf_counter() < end):
            for before in outcomes[-1:]:
                before.answer = None
            gc.collect(1)  # young objects only: a walk over every module would empty the processor's caches
            outcomes.append(last := self._run(args := self._new_copy(index), True, probe, is_timed=True))
            probe = probes.timed_lightly if last.is_one_thread and last.seconds < _SHORT_SECONDS else probes.timed
            if last.verdict != "ok" or last.warmup:
                return last, args
            spent += last.seconds
        typical = sorted(outcomes, key=lambda outcome: outcome.cost)[len(outcomes) // 2]
        typical.answer = last.answer
        return typical, args

    def _new_copy(self, index: int) -> Any:
        return unseal(pickle.loads(self._held[index]))

    def _call(self, payload: Any, fresh: bool, probe: probes.Probe) -> Outcome:
        args = unseal(payload, may_share=True)
        return self._sent(self._run(args, fresh, probe), payload, args)

    def _run(self, args: Any, fresh: bool, probe: probes.Probe, is_timed: bool = False) -> Outcome:
        if (depth := warmups.lazy_depth()) is not None:
            probe = _finishing(probe, Finisher(depth) if is_timed else Finisher())
        outcome = self._runner.run(args, fresh, probe)
        outcome.warmup = outcome.warmup or warmups.take_new()
        return outcome

    def _sent(self, outcome: Outcome, payload: Any, afterwards: Any) -> Outcome:
        """With its answer in a form that can be sent."""
        if self._runner.is_bare_call:
            values_folder, answer = self.setup.values_folder, outcome.answer
            outcome.answer = (
                sealed_answer(answer, payload, afterwards, values_folder, self.setup.is_in_a_side)
                if values_folder
                else plain_answer(answer)
            )
            warmups.take_new()  # what that imported is none of the entrant's doing
        return outcome


def _finishing(probe: probes.Probe, finisher: Finisher) -> probes.Probe:
    def finishing_probe(function: Callable[..., Any], args: Args) -> Outcome:
        outcome = probe(lambda *args: finisher.finished(function(*args)), args)
        warmups.note_lazy_depth(finisher.deepest or 0)
        return outcome

    return finishing_probe
