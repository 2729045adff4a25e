"""maskbench list and maskbench new."""

import json
import os
from typing import Annotated

import typer

from maskbench import catalogue
from maskbench.catalogue.header import BACKENDS
from maskbench.cli.terminal import Json, ProblemArgument, print_table


def list_variants(
    problem: Annotated[str | None, typer.Argument(metavar="[PROBLEM]")] = None, as_json: Json = False
) -> None:
    """List the variants of one problem, or of all."""
    names = [catalogue.problem_name(problem)] if problem else catalogue.problem_names()
    listed = [
        {
            "problem": each.problem,
            "name": each.name,
            **each.header._asdict(),
            "status": "broken" if each.fault else "ok" if catalogue.is_installed(each) else "not_installed",
        }
        for name in names
        for each in catalogue.variants(name)
    ]
    if as_json:
        print(json.dumps(listed, indent=2))
        return
    rows = [
        [
            *(str(row[key]) for key in ("problem", "name", "backend", "technique", "time")),
            str(row["status"]).removeprefix("ok"),
        ]
        for row in listed
    ]
    print_table(("problem", "variant", "backend", "technique", "time", ""), rows)


def new(
    problem: ProblemArgument,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    backend: Annotated[str, typer.Option(metavar="|".join(BACKENDS))] = "python",
) -> None:
    """Write a starter file for a new variant. Needs a checkout."""
    from maskbench.catalogue.scaffold import new_variant

    problem = catalogue.problem_name(problem)
    path = new_variant(problem, name, catalogue.match_name(backend, BACKENDS, "backend"))
    rival = catalogue.load_problem(problem).defaults[0]
    print(f"Wrote {os.path.relpath(path)}. Fill it in, then run:")
    print(f"  maskbench check {problem}\n  maskbench run {problem} --variants {path.stem},{rival}")
