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

from maskbench.catalogue import load_problem
from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.solving import native_form
from maskbench.contract import Args
from maskbench.worker import functions, probes, programs
from maskbench.worker.counting import counting
from maskbench.worker.outcome import Outcome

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
    def __init__(self, entrant: Entrant) -> None:
        self.entrant, self.problem = entrant, load_problem(entrant.problem)
        self.held: list[bytes] = []

    def load(self) -> Outcome:
        start = perf_counter()
        self.run = _LOADERS[self.entrant.form](self.problem, self.entrant)
        outcome = Outcome(seconds=perf_counter() - start)
        gc.collect()
        gc.freeze()  # so that collecting between calls is quick
        return outcome

    def check(self, args: Args, fresh: bool) -> Outcome:
        return self.run(native_form(self.problem, self.entrant, args), fresh, probes.checked)

    def count(self, args: Args, most_calls: int) -> Outcome:
        return self.run(args, True, counting(str(self.entrant.path), most_calls))

    def hold(self, inputs: list[Args]) -> Outcome:
        self.held = [pickle.dumps(native_form(self.problem, self.entrant, args)) for args in inputs]
        return Outcome()

    def weigh(self, index: int) -> Outcome:
        return self.run(pickle.loads(self.held[index]), True, probes.weighed)

    def time(self, index: int, at_least: float) -> Outcome:
        outcomes: list[Outcome] = []
        end = perf_counter() + at_least
        while not outcomes or perf_counter() < end:
            gc.collect()
            outcomes.append(outcome := self.run(pickle.loads(self.held[index]), True, probes.timed))
            if outcome.verdict != "ok" or outcome.answer != outcomes[0].answer:
                return outcome if outcome.verdict != "ok" else Outcome("wrong", message="its answer changes")
        return sorted(outcomes, key=lambda outcome: outcome.seconds)[len(outcomes) // 2]


def _set_limit(kind: int, wanted: int) -> None:
    hard = resource.getrlimit(kind)[1]
    with suppress(ValueError, OSError):  # not every system has every limit
        resource.setrlimit(kind, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard))


def serve(handle: int) -> None:
    os.set_inheritable(handle, False)
    connection = Connection(handle)
    entrant, memory_cap = connection.recv()
    faulthandler.enable()
    sys.setrecursionlimit(RECURSION_LIMIT)
    _set_limit(resource.RLIMIT_STACK, STACK_BYTES)
    _set_limit(resource.RLIMIT_CORE, 0)
    # The supervisor watches what is resident. This lets our variants refuse in time, and stops a burst between
    # two looks. It counts untouched pages too, so a user's file gets room for large stacks and arrays.
    if not os.environ.get("MASKBENCH_SANITIZE"):  # a sanitizer reserves terabytes
        _set_limit(resource.RLIMIT_DATA, memory_cap if entrant.own else 4 * memory_cap)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    requests = Requests(entrant)
    outcome = Outcome()
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(outcome)
            name, *details = connection.recv()
            try:
                outcome = getattr(requests, name)(*details)
            except BaseException as error:
                outcome = probes.failure(error, entrant)
