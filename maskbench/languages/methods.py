"""Which method of `class Solution` a judge would call."""

from maskbench.contract import Problem


def known_methods(problem: Problem) -> list[str]:
    return [problem.judge.method, *(method.name for method in problem.judge.other_methods), "solve"]


def choose_method(problem: Problem, defined: list[str], never_called: list[str]) -> str | None:
    """The judge's own name, or else the one method that nothing else calls."""
    known = [name for name in known_methods(problem) if name in defined]
    return known[0] if known else never_called[0] if len(never_called) == 1 else None


def nothing_to_call(problem: Problem) -> SyntaxError:
    parameters = ", ".join(parameter.name for parameter in problem.parameters)
    return SyntaxError(
        f"found nothing to call: expected solve({parameters}), a class Solution with {problem.judge.method}, "
        "or a program that reads standard input"
    )
