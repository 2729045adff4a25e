"""maskbench list and maskbench new."""

import json
import os
from typing import Annotated

import typer

from maskbench.catalogue.header import BACKENDS
from maskbench.catalogue.problems import load_problem, load_problems
from maskbench.catalogue.variants import is_installed, variants
from maskbench.cli.terminal import Json, OptionalProblem, ProblemArgument, print_table
from maskbench.text.names import match_name


def list_variants(asked: OptionalProblem = None, as_json: Json = False) -> None:
    """List the variants of one problem, or of all."""
    listed = [
        {
            "problem": problem.name,
            "name": each.name,
            **each.header._asdict(),
            "status": "broken" if each.fault else "ok" if is_installed(each) else "not_installed",
        }
        for problem in load_problems([asked] if asked else [])
        for each in variants(problem)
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
    asked: ProblemArgument,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    backend: Annotated[str, typer.Option(metavar="|".join(BACKENDS))] = "python",
) -> None:
    """Write a starter file for a new variant. Needs a checkout."""
    from maskbench.catalogue.scaffold import new_variant

    problem = load_problem(asked)
    path = new_variant(problem, name, match_name(backend, BACKENDS, "backend"))
    field = ",".join((path.stem, *problem.defaults[:1]))
    print(f"Wrote {os.path.relpath(path)}. Fill it in, then run:")
    print(f"  maskbench check {problem.name}\n  maskbench run {problem.name} --variants {field}")
