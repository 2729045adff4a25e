"""maskbench check."""

import json
import textwrap
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maskbench.catalogue.problems import load_problems
from maskbench.catalogue.variants import variants
from maskbench.cli.terminal import Json, OptionalProblem, progress
from maskbench.text.errors import BadInput
from maskbench.text.wording import printable

if TYPE_CHECKING:
    from maskbench.results.verdicts import Checked

MOST_TIMEOUT = 86_400


def print_verdict(result: "Checked", width: int = 0) -> None:
    counts = f"({result.cases:,} {'case' if result.cases == 1 else 'cases'}, {result.skipped:,} skipped)"
    head = f"{result.problem}  {result.name:{width}}  {result.verdict} {result.evidence()}".rstrip()
    lines = [f"{head}  {counts}", textwrap.indent(result.message or "", "    ")]
    for finding in result.diagnosis:
        lines.append(textwrap.fill(finding.message, 100, initial_indent="  - ", subsequent_indent="    "))
    print(printable("\n".join(filter(None, lines))), flush=True)


def check(
    asked: OptionalProblem = None,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Your Python or C++, which runs with your rights: no sandbox."),
    ] = None,
    cases: Annotated[Path | None, typer.Option(metavar="CSV", help="Use these known answers.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For one call.")] = 10,
    as_json: Json = False,
) -> None:
    """Check our variants, or your own solutions."""
    import msgspec

    from maskbench.checking.case_files import read_cases
    from maskbench.checking.check import check as run_check
    from maskbench.languages import open_solutions

    if not 0 < timeout <= MOST_TIMEOUT:
        raise BadInput(f"--timeout must be above 0 and at most {MOST_TIMEOUT:,} seconds")
    if cases and not asked:
        raise BadInput("--cases needs a PROBLEM")
    results = []
    for problem in load_problems([asked] if asked else []):
        known = read_cases(problem, cases) if cases else None
        with (
            open_solutions(problem, files) if files else nullcontext(variants(problem)) as entrants,
            progress(len(entrants), f"checking {problem.name}") as step,
        ):
            checked = run_check(problem, entrants, timeout, known, step)
        for result in [] if as_json else checked:
            print_verdict(result, max(len(each.name) for each in checked))
        results += checked
    if as_json:
        print(json.dumps(msgspec.to_builtins(results)))
    raise typer.Exit(any(result.is_fault for result in results))
