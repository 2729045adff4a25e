"""Run a problem's file in this process, and make a LoadedProblem of it."""

import ast
import pickle
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from maskbench.catalogue.packages import import_file, import_from
from maskbench.catalogue.problems import locate
from maskbench.catalogue.roots import add_to_import_path
from maskbench.compiling.stale import refresh_kernels
from maskbench.contract import Problem
from maskbench.drawing.generators import draw, draw_allowed
from maskbench.drawing.recipes import Drawn, Recipe
from maskbench.loading.listed_functions import by_name, code_of, listed_function, run_what_it_can
from maskbench.loading.short_form import build_problem
from maskbench.loading.signatures import typed_signature, untyped_signature
from maskbench.problems.loaded import LoadedProblem, ReferenceCode, loaded
from maskbench.system.blame import blaming_the_problem, definition_of, error_text, place_text
from maskbench.system.checkout import BUILT_IN
from maskbench.text.errors import ProblemError
from maskbench.text.files import read_source


def load_problem(asked: str) -> LoadedProblem:
    """Load a problem in this process. The commands load other people's problems in a supervised one instead."""
    return load_path(locate(asked), needs_types=True)


def load_path(path: Path, needs_types: bool = False) -> LoadedProblem:
    """Load the problem at this path.

    A file that lists FUNCTIONS has values of any type, unless solutions in other files need to know them.
    """
    folder, file = (path, path / "problem.py") if path.is_dir() else (None, path)
    source = read_source(file)
    if path.parent != BUILT_IN:
        add_to_import_path(path)
    with blaming_the_problem("loading it", place_text(file)):
        module = import_from(folder, "problem") if folder else import_file(file, source)
    stated = getattr(module, "PROBLEM", None)
    is_long_form = isinstance(stated, Problem)
    problem = loaded(stated) if isinstance(stated, Problem) else _from_short_form(module, file, source, needs_types)
    if problem.reference:
        loader, line = pickle.dumps(partial(_reference_in, path)), definition_of(problem.reference)[1]
        problem = replace(problem, reference_code=ReferenceCode(file, line, source, loader, not is_long_form))
    has_map = folder is not None and (folder / "answer_map.py").exists()
    draw_by = partial(_draw, problem.generate, place_text(file)) if problem.generate else None
    problem = replace(
        problem,
        name=path.name.replace("_", "-") if path.parent == BUILT_IN else path.name if folder else path.stem,
        path=path,
        folder=folder,
        draw=draw_by,
        draw_allowed=partial(draw_allowed, draw_by, problem.judge.allows) if draw_by else None,
        claims=lambda: optional_part(problem, "claims", "CLAIMS") or (),
        answer_map=(lambda: optional_part(problem, "answer_map", "answer_map")()) if has_map else None,
    )
    return problem


def load_what_it_can(file: Path) -> LoadedProblem:
    """Load a bench file for its inputs alone, on a side that may lack some of its functions."""
    module, errors = run_what_it_can(file)
    if errors and not ({"generate", "SIZES"} <= set(vars(module)) and vars(module)["FUNCTIONS"]):
        raise ProblemError(f"loading it raised {error_text(errors[0])}", place_text(file))
    problem = _from_short_form(module, file, read_source(file), needs_types=False)
    return replace(problem, draw=partial(_draw, problem.generate, place_text(file)))


def _from_short_form(module: ModuleType, file: Path, source: str, needs_types: bool) -> LoadedProblem:
    def place_of_part(name: str) -> str:
        found = re.search(rf"^(def )?{name}\b", source, re.MULTILINE)
        return place_text(file, source.count("\n", 0, found.start()) + 1 if found else None)

    parts = dict(vars(module))
    if "FUNCTIONS" not in parts:
        parts["equal"] = parts["RAISES"] = None  # which in such a file may be any helper's names
    has_types = needs_types or "FUNCTIONS" not in parts
    if missing := [name for name in (*["reference"] * has_types, "generate", "SIZES") if name not in parts]:
        advice = "solutions in other files need its annotations" if "FUNCTIONS" in parts and has_types else ""
        raise ProblemError(
            f"it lacks {' and '.join(missing)}; {advice or '`maskbench init` writes a starter'}", place_text(file)
        )
    named = by_name(parts["FUNCTIONS"], "FUNCTIONS", place_of_part("FUNCTIONS")) if "FUNCTIONS" in parts else {}
    if has_types:
        signature = typed_signature(parts["reference"], place_of_part("reference"))
    else:
        signature = untyped_signature(parts.get("reference") or next(iter(named.values())))
    if _reference_is_unwritten(source):
        parts["reference"] = None  # it has given the types, and knows no answer
    problem = build_problem(
        file.parent.name if file.name == "problem.py" else file.stem, parts, signature, place_of_part
    )
    functions = (
        code_of(name, function, listed_loader(file, name), function is parts.get("reference"))
        for name, function in named.items()
    )
    return replace(problem, functions=tuple(functions))


def _reference_is_unwritten(source: str) -> bool:
    """Return whether the body of `reference` is three dots, after any docstring."""
    functions = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    bodies = [each.body[ast.get_docstring(each) is not None :] for each in functions if each.name == "reference"]
    return [[ast.unparse(statement) for statement in body] for body in bodies[-1:]] == [["..."]]


def listed_loader(file: Path, name: str) -> bytes:
    return pickle.dumps(partial(listed_function, file, name))


def _draw(generate: Any, place: str, recipe: Recipe) -> Drawn:
    with blaming_the_problem(f"at size {recipe.size}, generate", place):
        return draw(generate, recipe)


def _reference_in(path: Path) -> Any:
    return load_path(path).reference


def optional_part(problem: LoadedProblem, module: str, name: str) -> Any:
    """Return a part that only some problems have, such as TABLE in table.py, or None if this one lacks it."""
    if problem.folder is None or not (file := problem.folder / f"{module}.py").exists():
        return None
    refresh_kernels(problem.folder)
    with blaming_the_problem("loading it", place_text(file)):
        return getattr(import_from(problem.folder, module), name)
