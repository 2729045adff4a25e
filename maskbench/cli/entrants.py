"""The options with which `check` and `run` choose their entrants."""

from collections import Counter
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maskbench.entrants.variants import variants as all_variants
from maskbench.problems.loaded import LoadedProblem
from maskbench.text.names import match_name

if TYPE_CHECKING:
    from maskbench.racing.race import Field


class FormName(StrEnum):
    FUNCTION = "function"
    PROGRAM = "program"


FormOption = Annotated[
    FormName | None, typer.Option(case_sensitive=False, help="How to read your files. Default: by evidence.")
]
Command = Annotated[str | None, typer.Option(metavar="CMD", help="Run a whole program so. {} stands for each file.")]
CasesOption = Annotated[
    Path | None, typer.Option(metavar="CSV|FOLDER", help="Use these known answers. Programs then need no PROBLEM.")
]
Reference = Annotated[
    Path | None, typer.Option(metavar="BRUTE", help="A program that gives the right answers, in place of a PROBLEM.")
]
Generator = Annotated[
    Path | None, typer.Option(metavar="GEN", help="A program that prints an input for the seed that it is given.")
]
CheckerOption = Annotated[
    Path | None, typer.Option(metavar="CHECKER", help="A program that rules on an output, as testlib's do.")
]
Variants = Annotated[str | None, typer.Option(metavar="A,B", help="Only these of our variants, or none.")]


def fields_of(problems: list[LoadedProblem], asked: str | None) -> list["Field"]:
    """Return who races on each problem. A variant named twice races twice, which shows the machine's noise."""
    everyone = [(problem, all_variants(problem)) for problem in problems]
    if asked is None:
        return everyone
    if asked.strip().lower() == "none":
        return [(problem, []) for problem in problems]
    known = {each.name: None for _, entrants in everyone for each in entrants}
    chosen = [match_name(word.strip(), known, "variant") for word in asked.split(",")]
    fields: list[Field] = [(problem, []) for problem, _ in everyone]
    times: Counter[str] = Counter()
    for name in chosen:
        times[name] += 1
        label = name if times[name] == 1 else f"{name}#{times[name]}"
        for (_, entrants), (_, field) in zip(everyone, fields, strict=True):
            field += [replace(each, name=label) for each in entrants if each.name == name]
    return [(problem, field) for problem, field in fields if field]
