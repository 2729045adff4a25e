"""Run other people's problems in a supervised process, behind a Problem that the stages use like any other."""

import pickle
import reprlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from maskbench.catalogue.problems import load_path, locate
from maskbench.contract import Judge, Method, Problem, Workload
from maskbench.contract.problem import Environment, anything, with_lengths
from maskbench.contract.values import ValueType
from maskbench.protocol.outcome import Outcome
from maskbench.supervising.launcher import one_launcher
from maskbench.supervising.process import Process
from maskbench.system.blame import blaming_the_problem, place_text
from maskbench.system.checkout import BUILT_IN
from maskbench.system.tools import raise_if_out_of_room, scratch_folder
from maskbench.text.errors import BadInput, ProblemError
from maskbench.transport.pickling import dumps
from maskbench.worker.sealed_problem import with_sealed_values

LIMIT = 10.0
_DEFAULTS = (tuple, anything, with_lengths)
_READERS = ("validator", "parser")  # these refuse bad input with a ValueError
_SHOWN_AS = {
    "draw": "generate",
    "draw_allowed": "generate",
    "inputs": "making the inputs",
    "sealed_difference": "comparing two answers",
}


@dataclass(frozen=True)
class _Handle:
    """Stands for one of the problem's functions on the way to the harness."""

    index: int
    name: str


def _swap_functions(value: Any, swap: Callable[[str, Any], Any], name: str = "") -> Any:
    if isinstance(value, Problem | Judge | Method | Workload):
        return replace(value, **{f.name: _swap_functions(getattr(value, f.name), swap, f.name) for f in fields(value)})
    if isinstance(value, dict):
        return {key: _swap_functions(item, swap) for key, item in value.items()}
    if type(value) is tuple:
        return tuple(_swap_functions(item, swap) for item in value)
    is_swapped = isinstance(value, _Handle) or (callable(value) and value not in _DEFAULTS)
    return swap(name, value) if is_swapped else value


class _Server:
    """The process's own side. A refusal or a mistake comes back as the answer, to be raised by the harness."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.functions: list[Any] = []
        sys.dont_write_bytecode = True  # leave nothing in the user's folder

    def load(self, pickled_loader: bytes, spool: Path) -> Outcome:
        def keep(name: str, function: Any) -> _Handle:
            self.functions.append(function)
            return _Handle(len(self.functions) - 1, name)

        try:
            problem = pickle.loads(pickled_loader)()
            is_typed = type(problem.answer) is not ValueType
            return Outcome(answer=_swap_functions(problem if is_typed else with_sealed_values(problem, spool), keep))
        except BadInput as error:
            return Outcome(answer=error)

    def call(self, handle: _Handle, args: tuple[Any, ...]) -> Outcome:
        doing = _SHOWN_AS.get(handle.name, handle.name)
        if handle.name == "accepts":  # which may not have foreseen some solution's answer
            doing = f"given the answer {reprlib.repr(args[1])} to {reprlib.repr(args[0])}, accepts"
        try:
            with blaming_the_problem(doing, self.place):
                try:
                    result = self.functions[handle.index](*args)
                except ValueError as error:
                    raise BadInput(error) if handle.name in _READERS else error from None
                return Outcome(answer=list(result) if isinstance(result, Iterator) else result)
        except BadInput as error:
            return Outcome(answer=error)


@contextmanager
def supervised(
    pickled_loader: bytes, place: str, limit: float = LIMIT, environment: Environment | None = None
) -> Iterator[Problem]:
    """The loader is called in the new process. Each of the problem's functions is then run there, within the limit."""
    lock = threading.Lock()

    def answer_of(outcome: Outcome, doing: str) -> Any:
        if isinstance(outcome.answer, BadInput):
            raise_if_out_of_room(str(outcome.answer))
            raise outcome.answer
        if outcome.verdict != "ok":
            raise ProblemError(f"{doing} failed: {last_line(outcome)}", outcome.place or place)
        return outcome.answer

    def load() -> Any:
        answer_of(process.start(partial(_Server, place)), "starting its process")
        return answer_of(process.ask(limit, "load", pickled_loader, spool), "loading it")

    def call(handle: _Handle, *args: Any) -> Any:
        with lock:
            if not process.is_running:
                load()
            return answer_of(process.ask(limit, "call", handle, args), _SHOWN_AS.get(handle.name, handle.name))

    with scratch_folder() as spool, one_launcher(pickled_loader), closing(Process(environment=environment)) as process:
        yield replace(_swap_functions(load(), lambda name, handle: partial(call, handle)), environment=environment)


def last_line(outcome: Outcome) -> str:
    """A traceback ends with its cause, and any other message starts with it."""
    lines = outcome.message.splitlines() or [outcome.verdict]
    return lines[0] if outcome.message.startswith("it ") else lines[-1]


@contextmanager
def open_problem(
    asked: str, limit: float = LIMIT, needs_types: bool = False, environment: Environment | None = None
) -> Iterator[Problem]:
    path = locate(asked)
    if path.parent == BUILT_IN:
        with one_launcher():
            yield load_path(path)
        return
    with supervised(dumps(partial(load_path, path, needs_types)), place_text(path), limit, environment) as problem:
        yield problem
