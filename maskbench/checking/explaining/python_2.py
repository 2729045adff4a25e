"""Tell a file that was written for Python 2, by how it fails."""

import ast
import re
from collections.abc import Iterable
from dataclasses import replace

from maskbench.checking.cases.case import Case, spread
from maskbench.checking.ruling.trials import Trial, try_cases
from maskbench.results.verdicts import Finding
from maskbench.supervising.worker import Worker

_ERRORS = re.compile(
    r"Missing parentheses in call to|name '(xrange|raw_input|unichr|basestring)' is not defined"
    r"|has no attribute '(has_key|iteritems|itervalues|iterkeys|maxint)'|No module named '(Queue|cStringIO|StringIO)'"
)
_MOST_CASES = 150  # enough that a file with another fault would fail one
_SECONDS = 3  # for all of them, since this only adds a hint


def is_python_2(source: str, error: str) -> bool:
    """Return whether the error is one of Python 2's code.

    LeetCode's template for that derives from object, and there / rounds down.
    """
    divides = "class Solution(object)" in source and re.search(r"\w\s*/=?\s*\w", source) is not None
    return _ERRORS.search(error) is not None or (divides and re.search("TypeError.*float", error) is not None)


def true_division(trial: Trial, cases: Iterable[Case]) -> list[Finding]:
    """Return a finding if, with // for every /, the file passes the case that it failed and a sample of the others."""
    assert trial.failure
    tree = ast.parse(trial.entrant.source)
    operations = (node for node in ast.walk(tree) if isinstance(node, ast.BinOp | ast.AugAssign))
    if not (divisions := [node for node in operations if isinstance(node.op, ast.Div)]):
        return []
    for node in divisions:
        node.op = ast.FloorDiv()
    sample = [trial.failure.case, *spread(list(cases), _MOST_CASES)]
    with Worker(trial.problem, replace(trial.entrant, source=ast.unparse(tree)), trial.worker.limit) as worker:
        if try_cases(worker, sample, _SECONDS).verdict != "ok":
            return []
    lines = ", ".join(map(str, sorted({node.lineno for node in divisions})))
    cause = "In Python 3, / gives a float, where Python 2 rounded down."
    return [Finding("true_division", f"It is right with // in place of / (line {lines}). {cause}")]
