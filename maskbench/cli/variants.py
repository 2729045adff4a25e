"""maskbench list, maskbench new and maskbench init."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from maskbench.catalogue.header import BACKENDS
from maskbench.catalogue.problems import problem_names
from maskbench.cli.introduction import introduction
from maskbench.cli.terminal import Json, OptionalProblem, ProblemArgument, load_here
from maskbench.entrants.variants import variants
from maskbench.text.errors import BadInput
from maskbench.text.names import match_name
from maskbench.text.tables import table_text
from maskbench.text.wording import printable


def list_variants(asked: OptionalProblem = None, as_json: Json = False) -> None:
    """List every variant, or introduce one problem and list its own."""
    problems = [load_here(name, needs_types=False) for name in ([asked] if asked else problem_names())]
    listed = [
        {
            "problem": problem.name,
            "name": each.name,
            **each.header._asdict(),
            "status": each.obstacle.verdict if each.obstacle else "ok",
        }
        for problem in problems
        for each in variants(problem)
    ]
    if as_json:
        print(json.dumps(listed, indent=2))
        return
    if asked:
        print(*map(printable, introduction(problems[0], asked)), sep="\n", end="\n\n")
    rows = [
        [
            *(str(row[key]) for key in ("problem", "name", "backend", "technique", "time")),
            str(row["status"]).removeprefix("ok"),
        ]
        for row in listed
    ]
    print(table_text(("problem", "variant", "backend", "technique", "time", ""), rows, (), sys.stdout.isatty()))


def new(
    asked: ProblemArgument,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    backend: Annotated[str, typer.Option(metavar="|".join(BACKENDS))] = "python",
) -> None:
    """Write a starter file for a new variant. For a built-in problem, it needs a checkout."""
    from maskbench.starting.scaffold import new_variant

    problem = load_here(asked)
    path = new_variant(problem, name, match_name(backend, BACKENDS, "backend"))
    field = ",".join((path.stem, *(problem.defaults[:1] or ["reference"] * problem.has_general_reference)))
    print(f"Wrote {os.path.relpath(path)}. Fill it in, then run:")
    print(f"  maskbench check {shlex.quote(asked)}\n  maskbench run {shlex.quote(asked)} --variants {field}")


def init(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A .py file, or else a folder with variants.")],
    functions: Annotated[
        bool, typer.Option("--functions", help="One that lists your FUNCTIONS, for the gate.")
    ] = False,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="SOLUTION|FOLDER", help="Take the types from a solution, or from .in and .out files."
        ),
    ] = None,
) -> None:
    """Write a starter problem, which already checks and races."""
    from maskbench.starting import problem_from
    from maskbench.starting.scaffold import new_problem

    if functions and source:
        raise BadInput("give one of --functions and --from")
    new_problem(path, functions, problem_from(source) if source else None)
    # A bare word could be taken for a built-in problem, or for an option.
    shown = shlex.quote(str(path) if path.is_absolute() or (path.suffix and str(path)[0] != "-") else f"./{path}")
    if functions:
        print(printable(f"Wrote {path}. Put your own in FUNCTIONS. Then:"))
        print(printable(f"  maskbench gate {shown}   # after an edit, to judge it against your last commit"))
        print(printable(f"  maskbench run {shown}    # with two or more functions, to compare them"))
        return
    advice = "Try it, with your solution files after it or none:"
    if source:
        advice = "Write its reference, and fit its generator to the problem's rules. Then try it:"
        named = shlex.quote(str(source))
        shown += f" YOUR_FILE --cases {named}" if source.is_dir() else f" {named}"
    print(printable(f"Wrote {path}. {advice}"))
    print(printable(f"  maskbench check {shown}\n  maskbench run {shown}"))
