"""Word an input, an answer and a difference for a message. The strict level writes values as Python does."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from msgspec import UNSET, UnsetType

from maskbench.checking.cases.case import Case
from maskbench.comparing.tolerance import FloatGap
from maskbench.contract import Args
from maskbench.entrants.entrant import Entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.saved_inputs import MOST_CHARACTERS_SHOWN, save_input
from maskbench.text.wording import input_text, value_text
from maskbench.transport.answers import as_json_value
from maskbench.transport.records import CallRecord
from maskbench.transport.sealed import SealedArgs

SEVERAL_RIGHT_ANSWERS = "If several answers are right, give accepts(args, got, expected)"


def shown_input(problem: LoadedProblem, args: Args) -> str:
    if isinstance(args, SealedArgs) and problem.level != "rivals":
        return args.sealed.text
    return input_text(as_json_value(args), 60)


def shown_place(problem: LoadedProblem, case: Case) -> str:
    """Return the words that say which input it was. A suite's benchmark has just one, which needs none."""
    if problem.answers == "collected":
        return "in what it computes"
    if case.name and case.name.startswith("input "):  # one of a list, which is only numbered
        return f"on {case.name}"
    return f"on the input {case.name}" if case.name else f"at {shown_input(problem, case.args)}"


def shown_answer(problem: LoadedProblem, answer: Any, most: int = 200) -> str:
    if isinstance(answer, CallRecord) and (answer.raised or problem.level != "rivals"):
        return answer.text
    return value_text(as_json_value(answer), most)


def as_stored(answer: Any, args: Args) -> Any:
    """Return an answer as JSON. That of a function which works in place, and changed nothing, is its input."""
    if isinstance(answer, CallRecord) and answer.works_in_place and answer.shown is None:
        return as_json_value(args[0] if len(args) == 1 else list(args))
    return as_json_value(answer)


def shown_mismatch(problem: LoadedProblem, case: Case, expected: Any, got: Any) -> str:
    """Return the input with both answers, unless those read alike and the difference lies elsewhere."""
    owed, given = shown_answer(problem, expected), shown_answer(problem, got)
    return shown_place(problem, case) + (f": expected {owed}, got {given}" if owed != given else "")


def tolerance_advice(problem: LoadedProblem, gap: FloatGap, passes: str = "this input") -> str:
    setting = f"tolerance={gap.tolerance}" if problem.path is None else f"TOLERANCE = {gap.tolerance}"
    return f"If that is only rounding, set {setting}, which is the least that passes {passes}."


def whole_input(problem: LoadedProblem, entrant: Entrant, case: Case) -> tuple[str | UnsetType, str | UnsetType]:
    """Return an input that has types as text to paste, or else the file in which that text has been saved.

    A program's is what it read. A function's has an argument on each line, as LeetCode takes a custom test.
    """
    if entrant.runnable.prints_answer:
        text = entrant.runnable.input_for(problem, case.args, case.stdin)
    else:
        text = "".join(f"{value_text(as_json_value(value), sys.maxsize)}\n" for value in case.args)
    if len(text) <= MOST_CHARACTERS_SHOWN:
        return text, UNSET
    return UNSET, str(save_input(text.encode(errors="replace"), ".txt", Path(tempfile.gettempdir())))
