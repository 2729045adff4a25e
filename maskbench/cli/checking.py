"""maskbench check."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maskbench.catalogue.problems import is_a_problem, problem_names
from maskbench.cli.entrants import (
    CasesOption,
    CheckerOption,
    Command,
    FormOption,
    Generator,
    Reference,
    Variants,
    fields_of,
)
from maskbench.cli.terminal import Copy, Json, OptionalProblem, say
from maskbench.problems.loaded import LoadedProblem
from maskbench.text.errors import BadInput
from maskbench.text.progress import progress

if TYPE_CHECKING:
    from maskbench.results.verdicts import CheckResult

MOST_SECONDS = 86_400


def check(
    asked: OptionalProblem = None,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE|FOLDER...]", help="Your solutions, which run with your rights: no sandbox."),
    ] = None,
    cases: CasesOption = None,
    reference: Reference = None,
    generator: Generator = None,
    checker: CheckerOption = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For one call.")] = 10,
    search: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Look this long for each file's slowest input.")
    ] = None,
    budget: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Go on to more cases until this long has passed.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write failing and slowest inputs here, for --cases.")
    ] = None,
    variants: Variants = None,
    form: FormOption = None,
    command: Command = None,
    goes_on: Annotated[bool, typer.Option("--all", help="Go on after a failure, to count the cases passed.")] = False,
    copy: Copy = None,
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print one row for each, as CSV.")] = False,
) -> None:
    """Check a problem's variants, or your own solutions."""
    from maskbench.checking import check as checking
    from maskbench.checking.cases.files import read_cases
    from maskbench.languages import open_solutions
    from maskbench.programs import Programs, open_programs
    from maskbench.racing.known import racing_on
    from maskbench.sides.opening import open_with_its_project
    from maskbench.supervising.problem_process import LIMIT

    for flag, seconds in (("--timeout", timeout), ("--search", search), ("--budget", budget)):
        if seconds is not None and not 0 < seconds <= MOST_SECONDS:
            raise BadInput(f"{flag} must be above 0 and at most {MOST_SECONDS:,} seconds")
    programs, has_a_problem = Programs(cases, reference, generator, checker), bool(asked and is_a_problem(asked))
    programs.require_a_whole_problem(has_a_problem)
    if not asked and command is None and any(programs):
        raise BadInput("name a program to check" if generator else "--cases needs a PROBLEM, or a program to check")
    if not asked and command is not None and not any(programs):
        raise BadInput("--command needs a PROBLEM, or --cases")
    if as_json and as_csv:
        raise BadInput("give one of --json and --csv")
    if save:
        save.mkdir(parents=True, exist_ok=True)  # now, so that a bad path costs no work
    results = []
    with ExitStack() as stack:
        known, yours = None, None
        if any(programs) and not has_a_problem:
            if search or (budget and not generator):
                raise BadInput("--search needs a problem's own generator, and --budget needs a generator of any kind")
            files = [*([Path(asked)] if asked else []), *(files or [])]
            opened = open_programs(programs, files, command, timeout, budget, say)
            problem, known, yours = stack.enter_context(opened)
            problems, budget = [racing_on(problem, known) if generator else problem], None
        else:
            needs_types = bool(files or cases or save) or command is not None
            names = [asked] if asked else problem_names()
            openings = (
                open_with_its_project(name, copy or [], say, max(timeout, LIMIT), needs_types) for name in names
            )
            problems = [problem for each in openings for problem in stack.enter_context(each)]
        has_yours = bool(files) or command is not None
        for problem, entrants in fields_of(problems, variants or ("none" if has_yours else None)):
            if search and not problem.draw:
                raise BadInput("--search needs a problem that has a generator")
            if budget and (cases or not problem.draw or not (has_yours or problem.functions)):
                raise BadInput("--budget buys generated cases for your own files or functions, and not with --cases")
            if yours is None:
                known = read_cases(problem, cases) if cases else None
            if has_yours:
                entrants += yours or stack.enter_context(open_solutions(problem, files or [], form, command, say))
            if not entrants:
                raise BadInput("there is nothing to check: name your files after the problem")
            with progress(len(entrants), f"checking {problem.name}") as step:
                checked = checking.check(
                    problem,
                    entrants,
                    checking.Options(timeout, known, search or 0, goes_on, budget=budget or 0, on_done=step),
                )
            if save:
                for result in checked:
                    _save(problem, result, save)
            results += checked
    _print(results, as_json, as_csv)
    raise typer.Exit(any(result.is_fault for result in results))


def _print(results: list["CheckResult"], as_json: bool, as_csv: bool) -> None:
    import msgspec

    from maskbench.report.terminal import VERDICT_COLUMNS, has_details, summary_text, verdict_row, verdict_text
    from maskbench.text.tables import csv_text

    if as_json:
        print(json.dumps(msgspec.to_builtins(results)))
    elif as_csv:
        print(csv_text(VERDICT_COLUMNS, map(verdict_row, results)), end="")
    else:
        details = [verdict_text(each) for each in results if has_details(each) or len(results) == 1]
        print("\n\n".join([*details, summary_text(results, sys.stdout.isatty())]))


def _save(problem: LoadedProblem, result: "CheckResult", folder: Path) -> None:
    from maskbench.checking.cases.files import save_case

    if result.input is not None:
        say(f"Saved {save_case(problem, folder, result.name, result.input, result.expected)}")
        if any(finding.code == "state_leak" for finding in result.diagnosis):
            say(f"{result.name} fails that case only after earlier ones, so it may pass it alone.")
    elif slowest := result.slowest:
        say(f"Saved {save_case(problem, folder, f'{result.name}-slowest', slowest.input, slowest.expected)}")
