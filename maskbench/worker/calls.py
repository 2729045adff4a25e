"""Turn a problem's arguments into what an entrant's form takes, and its reply into an answer.

This happens on the harness's side, so that a worker runs none of the problem's code and is not charged for it.
"""

import json
from typing import Any

from maskbench.catalogue.entrant import Entrant, Layout
from maskbench.contract import Args, Problem
from maskbench.contract.answers import Unreadable, parse_output


def input_for(problem: Problem, entrant: Entrant, args: Args) -> Any:
    """A variant takes arguments, a program takes text, and a user's function takes a list of calls."""
    if entrant.form == "variant":
        return problem.as_arrays(*args) if entrant.takes_arrays else args
    if entrant.is_program:
        return laid_out(problem.judge.as_stdin(*args), entrant.layout)
    method = entrant.other_method(problem)
    calls = method.calls(*args) if method else [args]
    return json.dumps(calls, separators=(",", ":"), ensure_ascii=False) if entrant.command else calls


def laid_out(text: str, layout: Layout) -> str:
    if layout == "as the problem writes it":
        return text
    return ("\n" if layout == "a value on each line" else " ").join(text.split()) + "\n"


def answer_from(problem: Problem, entrant: Entrant, reply: Any) -> Any:
    if entrant.form == "variant" or isinstance(reply, Unreadable):
        return reply
    if entrant.is_program:
        return parse_output(problem.answer, reply)
    method = entrant.other_method(problem)
    if method is None:
        return reply[0]
    unfit = [each for each in reply if not (isinstance(each, int | float) or problem.answer.holds(each))]
    return unfit[0] if unfit else method.combine(reply)
