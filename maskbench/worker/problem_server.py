"""Answer requests about a problem, in the process that runs its code."""

import pickle
import reprlib
import sys
from collections.abc import Iterator
from typing import Any

from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.handles import Handle, swap_functions
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import CallHandle, LoadProblem
from maskbench.system.blame import blaming_the_problem
from maskbench.text.errors import BadInput
from maskbench.transport.records import CallRecord
from maskbench.worker.sealed_problem import with_sealed_values

_READERS = ("validator", "parser")  # these refuse bad input with a ValueError


class ProblemServer:
    """Keeps a problem's functions. A refusal or a mistake goes back as the answer, for maskbench's process to raise."""

    def __init__(self) -> None:
        self._place = ""
        self._functions: list[Any] = []

    def load(self, request: LoadProblem) -> Outcome:
        """Load the problem, and reply with a copy in which a handle stands for each of its functions."""
        self._place = request.place
        sys.dont_write_bytecode = True  # leave nothing in the user's folder
        try:
            problem: LoadedProblem = pickle.loads(request.loader)()
            problem = problem if problem.has_types else with_sealed_values(problem, request.values_folder)
        except BadInput as error:
            return Outcome(answer=error)
        return Outcome(answer=swap_functions(problem, self._keep))

    def _keep(self, field: str, function: Any) -> Handle:
        self._functions.append(function)
        return Handle(len(self._functions) - 1, field)

    def call(self, request: CallHandle) -> Outcome:
        """Call the function that a handle names. Whatever it raises is blamed on the problem, with its line."""
        handle, args = request.handle, request.args
        doing = handle.shown_name
        if handle.field == "accepts" and not isinstance(args[1], CallRecord):  # which may not foresee some answer
            doing = f"given the answer {reprlib.repr(args[1])} to {reprlib.repr(args[0])}, accepts"
        try:
            with blaming_the_problem(doing, self._place):
                try:
                    result = self._functions[handle.index](*args)
                except ValueError as error:
                    raise BadInput(error) if handle.field in _READERS else error from None
                return Outcome(answer=list(result) if isinstance(result, Iterator) else result)
        except BadInput as error:
            return Outcome(answer=error)
