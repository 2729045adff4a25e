"""The kinds of Runnable. Each turns a problem's arguments into what the entrant takes, and its reply into an answer.

That happens in maskbench's process, so that a worker runs none of the problem's code and is not charged for it.
worker/calling.py has the runner for each.
"""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from maskbench.contract import Args, Method, OutOfRange
from maskbench.problems.loaded import LoadedProblem
from maskbench.reading.printed import parse_output
from maskbench.transport.answers import NotSent
from maskbench.transport.records import CallRecord

_STRING_OR_WORD = re.compile(r'"(?:\\.|[^"\\])*"|Infinity|NaN')


class Runnable:
    """The defaults are those of a function that takes the problem's own arguments."""

    prints_answer = False
    keeps_state = True  # from one call to the next, unless it is asked to start afresh
    has_jit = False  # it stays running, and forgets the file's state when asked
    starts_afresh = False  # by itself when it is asked to, so it needs no new fork of its worker
    has_top_level = False  # it is a Python file, whose own modules are charged for what they do when imported
    is_external = False  # it runs in a process of its own, below the worker

    def input_for(self, problem: LoadedProblem, args: Args, stdin: str | None = None) -> Any:
        """Return the input in the form that the entrant takes.

        `stdin` is the same input as a case's own file gave it.
        """
        return problem.for_python(args)

    def answer_from(self, problem: LoadedProblem, reply: Any) -> Any:
        """Return the answer in a worker's reply. Raise ValueError if the reply is garbled."""
        return reply

    def is_meant_for(self, problem: LoadedProblem, args: Args) -> bool:
        return True

    def file_to_build(self) -> Path | None:
        return None


@dataclass(frozen=True)
class Unrunnable(Runnable):
    reason: str
    verdict: Literal["broken", "unsupported", "not_installed"] = "broken"


@dataclass(frozen=True)
class Variant(Runnable):
    """The `solve` of a module in a problem's folder."""

    path: Path
    takes_arrays: bool
    checkout: Path | None = None  # another commit's tree, whose own maskbench builds and imports it

    def input_for(self, problem: LoadedProblem, args: Args, stdin: str | None = None) -> Any:
        return problem.as_arrays(*args) if self.takes_arrays else problem.for_python(args)

    def file_to_build(self) -> Path | None:
        return None if self.checkout else self.path


@dataclass(frozen=True)
class PickledFunction(Runnable):
    """One that was passed to `compare`, or a problem's reference."""

    loader: bytes  # of a function that returns it
    token: object = field(default_factory=object)  # two functions that are alike are still two
    works_in_place: bool = False  # it returns None on every input, so its arguments afterwards are its answer

    def answer_from(self, problem: LoadedProblem, reply: Any) -> Any:
        return replace(reply, works_in_place=True) if self.works_in_place and isinstance(reply, CallRecord) else reply


@dataclass(frozen=True)
class Benchmark(Runnable):
    """One of an asv or pytest suite's."""

    module: bytes  # the pickle of the SuiteModule that has it
    name: str
    token: object = field(default_factory=object)


@dataclass(frozen=True)
class FunctionInFile(Runnable):
    """It takes a list of calls and gives a list of answers, since a judge's method may need several for one input."""

    entry: str  # its name, or Solution.method

    def input_for(self, problem: LoadedProblem, args: Args, stdin: str | None = None) -> Any:
        method = other_method(problem, self.entry)
        return method.calls(*args) if method else [problem.for_python(args)]

    def answer_from(self, problem: LoadedProblem, reply: Any) -> Any:
        if isinstance(reply, NotSent):
            return reply
        method = other_method(problem, self.entry)
        if method is None:
            [answer] = reply
            return answer
        unfit = [each for each in reply if not (isinstance(each, int | float) or problem.answer.holds(each))]
        return unfit[0] if unfit else method.combine(reply)

    def is_meant_for(self, problem: LoadedProblem, args: Args) -> bool:
        method = other_method(problem, self.entry)
        return method is None or method.allows(*args)


@dataclass(frozen=True)
class Program(Runnable):
    separator: str | None  # between the values of its input; None leaves them as the problem writes them

    prints_answer = True
    keeps_state = False
    starts_afresh = True

    def input_for(self, problem: LoadedProblem, args: Args, stdin: str | None = None) -> Any:
        text = problem.judge.as_stdin(*args) if stdin is None else stdin
        return text if self.separator is None else self.separator.join(text.split()) + "\n"

    def answer_from(self, problem: LoadedProblem, reply: Any) -> Any:
        return reply if isinstance(reply, NotSent) else parse_output(problem.answer, reply)


@dataclass(frozen=True)
class PythonFunction(FunctionInFile):
    scratch: Path  # for whatever it caches

    has_top_level = True


@dataclass(frozen=True)
class PythonProgram(Program):
    scratch: Path

    has_top_level = True


@dataclass(frozen=True, kw_only=True)
class External(Runnable):
    command: tuple[str, ...]
    folder: Path | None  # that it runs in
    has_jit: bool = False

    is_external = starts_afresh = True


@dataclass(frozen=True)
class ExternalFunction(External, FunctionInFile):
    """Called by its language's driver."""

    def input_for(self, problem: LoadedProblem, args: Args, stdin: str | None = None) -> Any:
        text = json.dumps(super().input_for(problem, args), separators=(",", ":"), ensure_ascii=False)
        return _STRING_OR_WORD.sub(_as_strict_json, text) if "Infinity" in text or "NaN" in text else text


def _as_strict_json(found: re.Match[str]) -> str:
    if found[0] == "NaN":
        raise OutOfRange("NaN cannot be passed to another language")
    return "1e999" if found[0] == "Infinity" else found[0]


@dataclass(frozen=True)
class ExternalProgram(External, Program):
    pass


class ToolCall(NamedTuple):
    words: tuple[str, ...] = ()  # its first arguments
    texts: tuple[str, ...] = ()  # each is written to a file, whose path is a further argument


class ToolResult(NamedTuple):
    status: int
    printed: str | NotSent
    errors: str


@dataclass(frozen=True)
class Tool(External):
    """A generator or a checker. It takes a ToolCall in place of the problem's arguments, and gives a ToolResult."""

    prints_answer = True
    keeps_state = False

    def input_for(self, problem: LoadedProblem, args: Args, stdin: str | None = None) -> Any:
        return args


def other_method(problem: LoadedProblem, entry: str) -> Method | None:
    """Return the judge's method of this name, if that does not take the problem's own arguments."""
    name = entry.rpartition(".")[2]
    return next((method for method in problem.judge.other_methods if method.name == name), None)
