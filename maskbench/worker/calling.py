"""Make one call of the entrant, whatever kind it is, and pack its answer to be sent."""

from collections.abc import Callable
from typing import Any

from maskbench.contract import Args
from maskbench.entrants import runnables
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import LoadEntrant, Probe
from maskbench.transport.sealing import pack_answer
from maskbench.worker import warmups
from maskbench.worker.lazy import Finisher
from maskbench.worker.runners import Runner, external, python_functions, python_programs

_LOADERS: dict[type[runnables.Runnable], Callable[[Any, LoadEntrant], Runner]] = {
    runnables.Variant: python_functions.load_variant,
    runnables.PickledFunction: python_functions.load_pickled,
    runnables.PythonFunction: python_functions.load_solution,
    runnables.PythonProgram: python_programs.load_python,
    runnables.ExternalFunction: external.load_function,
    runnables.ExternalProgram: external.load_program,
}


class Caller:
    """Loads the entrant with the runner for its kind, and then calls it."""

    def __init__(self, request: LoadEntrant) -> None:
        self.entrant, self._packing = request.entrant, request.packing
        self.runner = _LOADERS[type(self.entrant.runnable)](self.entrant.runnable, request)

    def call(self, args: Any, probe: Probe, reruns_top_level: bool = True, is_timed: bool = False) -> Outcome:
        """Call it under the probe. If its answers are known to be lazy, they are finished under the probe too."""
        if (depth := warmups.lazy_depth()) is not None:
            probe = _finishing(probe, Finisher(depth) if is_timed else Finisher())
        outcome = self.runner.run(args, reruns_top_level, probe)
        outcome.warmup = outcome.warmup or warmups.take_new()
        return outcome

    def packed(self, outcome: Outcome, payload: Any, args_afterwards: Any) -> Outcome:
        """Return the outcome with its answer in a form that can be sent."""
        if self.runner.is_bare_call:
            outcome.answer = pack_answer(outcome.answer, payload, args_afterwards, self._packing)
            warmups.take_new()  # what that imported is none of the entrant's doing
        return outcome


def _finishing(probe: Probe, finisher: Finisher) -> Probe:
    """Return a probe that also does whatever work the answer has put off."""

    def finishing_probe(function: Callable[..., Any], args: Args) -> Outcome:
        outcome = probe(lambda *args: finisher.finished(function(*args)), args)
        warmups.note_lazy_depth(finisher.deepest or 0)
        return outcome

    return finishing_probe
