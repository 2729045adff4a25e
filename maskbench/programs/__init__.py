"""Make a problem of programs alone: a contest's tests, a brute force, a generator and a checker."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from maskbench.checking.cases.case import Case, in_order
from maskbench.checking.cases.files import programs_problem, read_cases
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.policy import TYPED_REFERENCE
from maskbench.languages import open_solutions
from maskbench.problems.loaded import LoadedProblem, ReferenceCode
from maskbench.programs.checkers import Checker, checker_in
from maskbench.programs.generating import generated_cases, with_the_references_answers
from maskbench.programs.tools import first_complaint, open_tool
from maskbench.supervising.launcher import shared_launcher
from maskbench.system.tools import several_at_once
from maskbench.text.errors import BadInput


class Programs(NamedTuple):
    """What the command line names in place of a problem."""

    cases: Path | None
    reference: Path | None
    generator: Path | None
    checker: Path | None

    def require_a_whole_problem(self, has_a_problem: bool) -> None:
        if has_a_problem and (self.reference or self.generator or self.checker):
            raise BadInput("--reference, --generator and --checker take the place of a PROBLEM: leave one or them out")
        if self.generator and not self.reference:
            raise BadInput("--generator needs --reference, a program that gives the right answers")
        if (self.reference or self.checker) and not (self.generator or self.cases):
            raise BadInput(f"--{'reference' if self.reference else 'checker'} needs inputs: add --generator or --cases")
        for file in filter(None, (self.reference, self.generator, self.checker)):
            if file.is_dir():
                raise BadInput(f"{file} is a folder: name one program")
            file.stat()  # a mistyped name is an error before anything is built


@contextmanager
def open_programs(
    given: Programs,
    solutions: list[Path],
    command: str | None,
    limit: float,
    budget: float | None,
    say: Callable[[str], None],
) -> Iterator[tuple[LoadedProblem, list[Case], list[Entrant]]]:
    """Yield the problem, whose input is text, its cases with their answers from the shortest up, and the solutions."""
    problem = programs_problem(given.cases or (given.reference or Path()).resolve().parent)
    if (checker_file := given.checker) is None and given.cases and (checker_file := checker_in(given.cases)):
        say(f"Answers are judged by {checker_file}, which was found with the cases.")
    with ExitStack() as stack:
        stack.enter_context(shared_launcher())
        openings: list[AbstractContextManager[Any]] = [
            open_solutions(problem, solutions, "program", command, say, wanted=()),
            _open_reference(problem, given.reference) if given.reference else nullcontext(),
            open_tool(problem, given.generator, "generator", limit) if given.generator else nullcontext(),
            open_tool(problem, checker_file, "checker", limit) if checker_file else nullcontext(),
        ]
        entrants, reference, generator, checker = several_at_once(stack.enter_context, openings)
        if checker:
            problem = replace(problem, checker=Checker(checker).difference)
        if reference:
            code = ReferenceCode(reference.path, 0, reference.source, b"", is_general=True)
            problem = replace(problem, reference_code=code, reference_program=reference)
        cases = read_cases(problem, given.cases) if given.cases else []
        if reference:
            cases = with_the_references_answers(problem, reference, cases, limit)
        if reference and generator:
            cases += generated_cases(problem, generator, reference, budget, say)
            generator.close()
        cases = in_order(problem, cases)
        if checker:
            Checker(checker).require_that_it_can_reject(cases)
        yield problem, cases, entrants


@contextmanager
def _open_reference(problem: LoadedProblem, file: Path) -> Iterator[Entrant]:
    with open_solutions(problem, [file], "program", wanted=()) as [entrant]:
        if entrant.obstacle:
            raise BadInput(f"the reference {file} cannot be built: {first_complaint(entrant.obstacle.reason)}")
        header = entrant.header._replace(summary="The brute force, which decides what is right.", technique="reference")
        yield replace(entrant, name=f"{entrant.name} (reference)", header=header, policy=TYPED_REFERENCE)
