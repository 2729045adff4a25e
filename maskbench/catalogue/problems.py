"""Load a problem as a value."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from maskbench.catalogue.build import refresh_kernels
from maskbench.catalogue.checkout import BUILT_IN
from maskbench.catalogue.packages import import_from
from maskbench.contract import Problem
from maskbench.text.names import match_name


def problem_names() -> list[str]:
    return sorted(file.parent.name.replace("_", "-") for file in BUILT_IN.glob("*/problem.py"))


def load_problem(asked: str) -> Problem:
    return load_folder(BUILT_IN / match_name(asked, problem_names(), "problem").replace("-", "_"))


def load_problems(asked: Sequence[str]) -> list[Problem]:
    """Each one once. If none is asked for, all the built-in ones."""
    return list({problem.folder: problem for problem in map(load_problem, asked or problem_names())}.values())


def load_folder(folder: Path) -> Problem:
    problem: Problem = import_from(folder, "problem").PROBLEM
    return replace(problem, name=folder.name.replace("_", "-"), folder=folder)


def optional_part(problem: Problem, module: str, name: str) -> Any:
    """Something that only some problems have, such as TABLE in table.py. None if this one lacks it."""
    if problem.folder is None or not (problem.folder / f"{module}.py").exists():
        return None
    refresh_kernels(problem.folder)
    return getattr(import_from(problem.folder, module), name)
