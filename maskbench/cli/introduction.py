"""What `list PROBLEM` and a mistaken `solve` say about a problem."""

import json
import shlex

from maskbench.drawing.recipes import Recipe
from maskbench.problems.loaded import LoadedProblem
from maskbench.text.errors import ProblemError
from maskbench.text.wording import answer_text
from maskbench.transport.answers import as_json_value

_DRAWN_SIZE = 3
_LONGEST_EXAMPLE = 300


def introduction(problem: LoadedProblem, asked: str) -> list[str]:
    """Return the statement, the parameters and an example, a line each."""
    parameters = ", ".join(f"{each.name}: {each.type.annotation()}" for each in problem.parameters)
    lines = [" ".join(problem.statement.split()), f"Parameters: ({parameters}) -> {problem.answer.annotation()}."]
    return [line for line in (*lines, _example(problem, asked)) if line]


def _example(problem: LoadedProblem, asked: str) -> str:
    if problem.example:
        args, prints = problem.example[0], f" prints {answer_text(as_json_value(problem.example[1]))}"
    elif problem.draw:
        try:
            args, prints = problem.draw(Recipe(min(_DRAWN_SIZE, problem.first_workload.ranked_size))).args, ""
        except ProblemError:  # it need not make a size below those that are listed
            args, prints = problem.draw(Recipe(problem.first_workload.sizes[0])).args, ""
    else:
        return ""
    values = (json.dumps(as_json_value(value), separators=(",", ":")) for value in args)
    command = shlex.join(["maskbench", "solve", asked, *values])
    return f"Example: `{command}`{prints}" if len(command + prints) <= _LONGEST_EXAMPLE else ""
