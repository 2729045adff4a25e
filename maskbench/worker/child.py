"""The worker's own side: loads one entrant and answers requests until its connection closes."""

import ctypes
import faulthandler
import gc
import os
import pickle
import resource
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from time import perf_counter
from typing import Any

from maskbench.worker import functions, probes, programs
from maskbench.worker.counting import counting
from maskbench.worker.outcome import Outcome
from maskbench.worker.setup import Setup

RECURSION_LIMIT = 50_000
STACK_BYTES = 100 << 20
_ADOPT_ORPHANS = 36  # Linux's PR_SET_CHILD_SUBREAPER

_LOADERS = {
    "variant": functions.load_variant,
    "function": functions.load_solution,
    "program": programs.load_python,
    "compiled function": programs.load_compiled_function,
    "compiled program": programs.load_compiled_program,
}


class Requests:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.held: list[bytes] = []

    def load(self) -> Outcome:
        start = perf_counter()
        self.run = _LOADERS[self.setup.entrant.form](self.setup)
        outcome = Outcome(seconds=perf_counter() - start)
        gc.collect()
        gc.freeze()  # so that collecting between calls is quick
        return outcome

    def answer(self, given: Any) -> Outcome:
        return self.run(given, False, probes.timed)

    def check(self, given: Any, fresh: bool) -> Outcome:
        return self.run(given, fresh, probes.checked)

    def count(self, given: Any, most_calls: int) -> Outcome:
        return self.run(given, True, counting(str(self.setup.entrant.path), most_calls))

    def hold(self, inputs: list[Any]) -> Outcome:
        self.held = [pickle.dumps(given) for given in inputs]
        return Outcome()

    def measure_memory(self, index: int) -> Outcome:
        return self.run(pickle.loads(self.held[index]), True, probes.with_memory)

    def time(self, index: int, at_least: float) -> Outcome:
        outcomes: list[Outcome] = []
        end = perf_counter() + at_least
        while not outcomes or perf_counter() < end:
            gc.collect()
            outcomes.append(outcome := self.run(pickle.loads(self.held[index]), True, probes.timed))
            if outcome.verdict != "ok" or outcome.answer != outcomes[0].answer:
                return outcome  # another answer may be right too, which is for the harness to say
        return sorted(outcomes, key=lambda outcome: outcome.seconds)[len(outcomes) // 2]


def _set_limit(kind: int, wanted: int) -> None:
    hard = resource.getrlimit(kind)[1]
    with suppress(ValueError, OSError):  # not every system has every limit
        resource.setrlimit(kind, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard))


def serve(handle: int) -> None:
    os.set_inheritable(handle, False)
    connection = Connection(handle)
    [setup] = connection.recv()
    faulthandler.enable()
    sys.setrecursionlimit(RECURSION_LIMIT)
    _set_limit(resource.RLIMIT_STACK, STACK_BYTES)
    _set_limit(resource.RLIMIT_CORE, 0)
    # The supervisor watches what is resident. This lets our variants refuse in time, and stops a burst between
    # two looks. It counts untouched pages too, so a user's file gets room for large stacks and arrays.
    if not os.environ.get("MASKBENCH_SANITIZE"):  # a sanitizer reserves terabytes
        _set_limit(resource.RLIMIT_DATA, setup.memory if setup.entrant.policy.memory is None else 4 * setup.memory)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    requests = Requests(setup)
    outcome = Outcome()
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(outcome)
            name, *details = connection.recv()
            try:
                outcome = getattr(requests, name)(*details)
            except BaseException as error:
                outcome = probes.failure(error, setup.entrant)
