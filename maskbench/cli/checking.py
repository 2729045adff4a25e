"""maskbench check."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maskbench.catalogue.problems import is_a_problem, problem_names
from maskbench.catalogue.variants import variants
from maskbench.cli.terminal import Json, OptionalProblem, progress, say
from maskbench.contract import Problem
from maskbench.text.errors import BadInput

if TYPE_CHECKING:
    from maskbench.results.verdicts import Checked

MOST_SECONDS = 86_400


def check(
    asked: OptionalProblem = None,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Your Python or C++, which runs with your rights: no sandbox."),
    ] = None,
    cases: Annotated[
        Path | None, typer.Option(metavar="CSV|FOLDER", help="Use these known answers. Programs then need no PROBLEM.")
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For one call.")] = 10,
    search: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Look this long for each file's slowest input.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write failing and slowest inputs here, for --cases.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check a problem's variants, or your own solutions."""
    import msgspec

    from maskbench.checking import check as checking
    from maskbench.checking.case_files import programs_problem, read_cases
    from maskbench.languages import open_solutions
    from maskbench.report.terminal import verdict_text
    from maskbench.worker.problem_code import LIMIT, open_problem

    for flag, seconds in (("--timeout", timeout), ("--search", search)):
        if seconds is not None and not 0 < seconds <= MOST_SECONDS:
            raise BadInput(f"{flag} must be above 0 and at most {MOST_SECONDS:,} seconds")
    if cases and not asked:
        raise BadInput("--cases needs a PROBLEM, or a program to check")
    if save:
        save.mkdir(parents=True, exist_ok=True)  # now, so that a bad path costs no work
    has_no_problem = cases is not None and asked is not None and not is_a_problem(asked)
    results = []
    for name in [asked] if asked else problem_names():
        with ExitStack() as stack:
            if cases and has_no_problem:
                problem, files = programs_problem(cases), [Path(name), *(files or [])]
            else:
                problem = stack.enter_context(open_problem(name, max(timeout, LIMIT)))
            if search and not problem.draw:
                raise BadInput("--search needs a problem that has a generator")
            known = read_cases(problem, cases) if cases else None
            entrants = (
                stack.enter_context(open_solutions(problem, files, has_no_problem)) if files else variants(problem)
            )
            with progress(len(entrants), f"checking {problem.name}") as step:
                checked = checking.check(problem, entrants, checking.Options(timeout, known, search or 0, step))
        for result in checked:
            if not as_json:
                print(verdict_text(result, max(len(each.name) for each in checked)), flush=True)
            if save:
                _save(problem, result, save)
        results += checked
    if as_json:
        print(json.dumps(msgspec.to_builtins(results)))
    raise typer.Exit(any(result.is_fault for result in results))


def _save(problem: Problem, result: "Checked", folder: Path) -> None:
    from maskbench.checking.case_files import save_case

    if result.input is not None:
        say(f"Saved {save_case(problem, folder, result.name, result.input, result.expected)}")
    elif slowest := result.slowest:
        say(f"Saved {save_case(problem, folder, f'{result.name}-slowest', slowest.input, slowest.expected)}")
