"""maskbench run and maskbench report."""

import json
import shlex
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maskbench.catalogue.problems import is_a_problem, locate, problem_names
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
from maskbench.cli.terminal import Copy, Force, Threads, say, use_threads
from maskbench.effort import effort_of
from maskbench.report.folders import REPORT_FILES, output_folder
from maskbench.text.errors import BadInput
from maskbench.text.progress import progress

if TYPE_CHECKING:
    from maskbench.results import ProblemResult, Results

Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Default: a new folder under reports/runs/.")]


def _problems_and_files(words: list[str]) -> tuple[list[str], list[Path]]:
    """Sort the words into problems and solutions.

    The first word is a problem. Each of the others is a problem if it can be one, and otherwise a solution.
    """
    problems = [word for index, word in enumerate(words) if index == 0 or is_a_problem(word)]
    distinct = {locate(word): word for word in problems or problem_names()}
    return list(distinct.values()), [Path(word) for word in words if word not in problems]


def _print_rankings(results: "Results", problem: "ProblemResult") -> None:
    from maskbench.report.terminal import rankings_text

    print(f"\n{rankings_text(results, problem, sys.stdout.isatty())}\n", flush=True)


def run(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PROBLEM...] [FILE|FOLDER...]", help="Default: all built-in problems. Files are as --with."
        ),
    ] = None,
    variants: Variants = None,
    files: Annotated[list[Path] | None, typer.Option("--with", metavar="FILE", help="Enter your own solution.")] = None,
    form: FormOption = None,
    command: Command = None,
    cases: CasesOption = None,
    reference: Reference = None,
    generator: Generator = None,
    checker: CheckerOption = None,
    full: Annotated[bool, typer.Option("--full", help="Longer ladders, reach and cold start.")] = False,
    budget: Annotated[float | None, typer.Option(metavar="SECONDS", help="To spend in all.")] = None,
    threads: Threads = None,
    copy: Copy = None,
    out: Out = None,
    force: Force = False,
) -> None:
    """Check the variants, race them and write the report."""
    from maskbench.checking.cases.files import read_cases
    from maskbench.checking.check import DEFAULT_LIMIT
    from maskbench.languages import open_solutions
    from maskbench.programs import Programs, open_programs
    from maskbench.racing import race
    from maskbench.racing.known import racing_on
    from maskbench.results import save
    from maskbench.sides.opening import open_with_its_project

    started = time.monotonic()
    use_threads(threads)
    programs, has_a_problem = Programs(cases, reference, generator, checker), bool(words and is_a_problem(words[0]))
    programs.require_a_whole_problem(has_a_problem)
    is_problem_free = any(programs) and not has_a_problem
    names, listed = ([], list(map(Path, words or []))) if is_problem_free else _problems_and_files(words or [])
    files = list(dict.fromkeys([*listed, *(files or [])]))
    has_yours = bool(files) or command is not None
    if (has_yours or cases) and not is_problem_free and (not words or len(names) != 1):
        raise BadInput(f"{'your solutions need' if has_yours else '--cases needs'} exactly one PROBLEM")
    with ExitStack() as stack:
        openings = (
            open_with_its_project(name, copy or [], say, needs_types=has_yours or bool(cases)) for name in names
        )
        problems = [problem for each in openings for problem in stack.enter_context(each)]
        known, yours = None, None
        if is_problem_free:
            if not has_yours:
                raise BadInput("there is nothing to race: name your programs")
            opened = open_programs(programs, files, command, DEFAULT_LIMIT, None, say)
            problem, known, yours = stack.enter_context(opened)
            problems = [problem]
        elif cases:
            known = read_cases(problems[0], cases)
        fields = fields_of([racing_on(problems[0], known)] if known else problems, variants)
        for problem, field in fields if has_yours else []:
            field += yours or stack.enter_context(open_solutions(problem, files, form, command, say))
        if not any(field for _, field in fields):
            raise BadInput("there is nothing to race: name your files after the problem")
        # What passes the check should not then time out in the race.
        is_yours = any(each.policy.shown_as_yours for _, field in fields for each in field)
        is_a_survey = len(fields) > 1 and not (budget or is_yours)
        effort = effort_of("full" if full else "survey" if is_a_survey else "usual", budget)
        effort = replace(effort, call_limit=DEFAULT_LIMIT) if is_yours else effort
        folder = stack.enter_context(output_folder(out, () if force else ("results.json", *REPORT_FILES)))
        if not (words or cases):
            fields.sort(key=lambda field: len(field[1]))  # so that the first ranking comes soon
        try:
            with progress(race.count_steps(fields, effort), log=True) as step:
                keep = partial(save, folder / "results.json")
                results = race.race(fields, effort, keep, step, _print_rankings, started, known, last_stage="profiles")
        except KeyboardInterrupt:
            say(f"Stopped. To draw what was finished: maskbench report {shlex.quote(str(folder / 'results.json'))}")
            raise
        from maskbench.report import write_report
        from maskbench.report.notes import survey_note

        if note := survey_note(results):
            say(note)
        say(f"Report: {write_report([results], None, folder)}")
    raise typer.Exit(race.found_fault(results))


def report(
    paths: Annotated[
        list[Path], typer.Argument(metavar="RESULTS...", help="results.json files, and one history.json.")
    ],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: beside a single results.json.")] = None,
    force: Force = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the rankings as CSV, and draw nothing.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the rankings as JSON, and draw nothing.")] = False,
) -> None:
    """Redraw the report from saved results, without measuring."""
    from maskbench.results import History, Results, load

    records = [load(path) for path in paths]
    histories = [record for record in records if isinstance(record, History)]
    if as_csv or as_json:
        if histories or out or (as_csv and as_json):
            raise BadInput("give one of --csv and --json, with results.json files alone and no --out")
        _print_rows([record for record in records if isinstance(record, Results)], as_csv)
        return
    if len(histories) > 1:
        raise BadInput("give one history.json at most: it holds every machine's series already")
    from maskbench.report import holds_only_ours, write_report

    if out is None and len(paths) == 1 and (paths[0].is_dir() or paths[0].name == "results.json"):
        out = paths[0] if paths[0].is_dir() else paths[0].parent
        force = force or holds_only_ours(out)  # which these results can draw again
    with output_folder(out, () if force else REPORT_FILES) as folder:
        runs = [record for record in records if isinstance(record, Results)]
        say(f"Report: {write_report(runs, histories[0] if histories else None, folder)}")


def _print_rows(runs: list["Results"], as_csv: bool) -> None:
    """Print the rows of these runs. Several are never pooled: a further column says which each row is from."""
    from maskbench.analysis.rows import COLUMNS, flat_rows
    from maskbench.text.tables import csv_text

    columns = (*COLUMNS, "run") if len(runs) > 1 else COLUMNS
    numbered = ({**row, "run": number} for number, run in enumerate(runs, 1) for row in flat_rows(run))
    rows = [{column: row[column] for column in columns} for row in numbered]
    print(csv_text(columns, rows) if as_csv else json.dumps(rows) + "\n", end="")
