"""Run a problem's file in this process, and make a LoadedProblem of it."""

import pickle
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from maskbench.catalogue.packages import import_file, import_from
from maskbench.catalogue.problems import locate
from maskbench.catalogue.roots import add_to_import_path
from maskbench.compiling.stale import refresh_kernels
from maskbench.contract import Problem
from maskbench.drawing.generators import draw, draw_allowed
from maskbench.drawing.recipes import Drawn, Recipe
from maskbench.loading.declarations import from_a_job, from_short_form, job_names_in
from maskbench.loading.listed_functions import functions_of, job_in, run_what_it_can
from maskbench.problems.loaded import LoadedProblem, ReferenceCode, loaded
from maskbench.system.blame import blaming_the_problem, definition_of, error_text, place_text
from maskbench.system.checkout import BUILT_IN
from maskbench.text.errors import ProblemError
from maskbench.text.files import read_source


def load_problem(asked: str) -> LoadedProblem:
    """Load a problem in this process. The commands load other people's problems in a supervised one instead."""
    return load_path(locate(asked), needs_types=True)


def load_path(path: Path, needs_types: bool = False, job: str | None = None) -> LoadedProblem:
    """Load the problem at this path.

    A file that lists FUNCTIONS has values of any type, unless solutions in other files need to know them.
    Of a file with JOBS, this is the job that is named, or else the first.
    """
    folder, file = (path, path / "problem.py") if path.is_dir() else (None, path)
    source = read_source(file)
    if path.parent != BUILT_IN:
        add_to_import_path(path)
    with blaming_the_problem("loading it", place_text(file)):
        module = import_from(folder, "problem") if folder else import_file(file, source)
    stated = getattr(module, "PROBLEM", None)
    is_long_form = isinstance(stated, Problem)
    job_names = job_names_in(module, file, needs_types)
    job = job or next(iter(job_names), None)
    problem = loaded(stated) if isinstance(stated, Problem) else from_short_form(module, file, source, needs_types, job)
    if problem.reference:
        loader, line = pickle.dumps(partial(_reference_in, path, job)), definition_of(problem.reference)[1]
        problem = replace(problem, reference_code=ReferenceCode(file, line, source, loader, not is_long_form))
    has_map = folder is not None and (folder / "answer_map.py").exists()
    draw_by = partial(_draw, problem.generate, place_text(file)) if problem.generate else None
    problem = replace(
        problem,
        name=job or (path.name.replace("_", "-") if path.parent == BUILT_IN else path.name if folder else path.stem),
        job_names=job_names,
        functions_by_job=tuple(tuple(functions_of(job_in(module, name))) for name in job_names),
        path=path,
        folder=folder,
        draw=draw_by,
        draw_allowed=partial(draw_allowed, draw_by, problem.judge.allows) if draw_by else None,
        claims=lambda: optional_part(problem, "claims", "CLAIMS") or (),
        answer_map=(lambda: optional_part(problem, "answer_map", "answer_map")()) if has_map else None,
    )
    return problem


def load_what_it_can(file: Path, job_name: str | None) -> LoadedProblem:
    """Load a bench file for a job's inputs alone, on a side that may lack some of its functions."""
    module, errors = run_what_it_can(file)
    job = job_in(module, job_name)
    if not (job and functions_of(job) and (job.inputs or (job.generate and job.sizes))):
        cause = f"loading it raised {error_text(errors[0])}" if errors else "it lacks the job"
        raise ProblemError(cause, place_text(file))
    problem = from_a_job(replace(job, functions=functions_of(job)), module, file, job_name)
    return replace(problem, draw=problem.generate and partial(_draw, problem.generate, place_text(file)))


def _draw(generate: Any, place: str, recipe: Recipe) -> Drawn:
    with blaming_the_problem(f"at size {recipe.size}, generate", place):
        return draw(generate, recipe)


def _reference_in(path: Path, job: str | None) -> Any:
    return load_path(path, job=job).reference


def optional_part(problem: LoadedProblem, module: str, name: str) -> Any:
    """Return a part that only some problems have, such as TABLE in table.py, or None if this one lacks it."""
    if problem.folder is None or not (file := problem.folder / f"{module}.py").exists():
        return None
    refresh_kernels(problem.folder)
    with blaming_the_problem("loading it", place_text(file)):
        return getattr(import_from(problem.folder, module), name)
