"""Answer requests about a problem, in the process that runs its code."""

import pickle
import reprlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from maskbench.contract.values import ValueType
from maskbench.protocol.handles import SHOWN_AS, Handle, swap_functions
from maskbench.protocol.outcome import Outcome
from maskbench.system.blame import blaming_the_problem
from maskbench.text.errors import BadInput
from maskbench.worker.sealed_problem import with_sealed_values

_READERS = ("validator", "parser")  # these refuse bad input with a ValueError


class ProblemServer:
    """The process's own side. A refusal or a mistake comes back as the answer, to be raised by the harness."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.functions: list[Any] = []
        sys.dont_write_bytecode = True  # leave nothing in the user's folder

    def load(self, pickled_loader: bytes, values_folder: Path) -> Outcome:
        def keep(name: str, function: Any) -> Handle:
            self.functions.append(function)
            return Handle(len(self.functions) - 1, name)

        try:
            problem = pickle.loads(pickled_loader)()
            is_typed = type(problem.answer) is not ValueType
            return Outcome(
                answer=swap_functions(problem if is_typed else with_sealed_values(problem, values_folder), keep)
            )
        except BadInput as error:
            return Outcome(answer=error)

    def call(self, handle: Handle, args: tuple[Any, ...]) -> Outcome:
        doing = SHOWN_AS.get(handle.name, handle.name)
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
