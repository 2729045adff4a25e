"""Run a problem's file in this process, and make a LoadedProblem of it."""

import ast
import pickle
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from maskbench.catalogue.bench_files import declares_jobs
from maskbench.catalogue.packages import import_file, import_from
from maskbench.catalogue.problems import locate
from maskbench.catalogue.roots import add_to_import_path
from maskbench.compiling.stale import refresh_kernels
from maskbench.contract import Problem
from maskbench.contract.jobs import Job
from maskbench.drawing.generators import draw, draw_allowed
from maskbench.drawing.recipes import Drawn, Recipe
from maskbench.loading.listed_functions import by_name, code_of, functions_of, job_in, listed_function, run_what_it_can
from maskbench.loading.short_form import build_problem
from maskbench.loading.signatures import typed_signature, untyped_signature
from maskbench.problems.loaded import FunctionCode, LoadedProblem, ReferenceCode, loaded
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
    job_names = _job_names(module, file, needs_types)
    job = job or next(iter(job_names), None)
    problem = (
        loaded(stated) if isinstance(stated, Problem) else _from_short_form(module, file, source, needs_types, job)
    )
    if problem.reference:
        loader, line = pickle.dumps(partial(_reference_in, path, job)), definition_of(problem.reference)[1]
        problem = replace(problem, reference_code=ReferenceCode(file, line, source, loader, not is_long_form))
    has_map = folder is not None and (folder / "answer_map.py").exists()
    draw_by = partial(_draw, problem.generate, place_text(file)) if problem.generate else None
    problem = replace(
        problem,
        name=job or (path.name.replace("_", "-") if path.parent == BUILT_IN else path.name if folder else path.stem),
        job_names=job_names,
        path=path,
        folder=folder,
        draw=draw_by,
        draw_allowed=partial(draw_allowed, draw_by, problem.judge.allows) if draw_by else None,
        claims=lambda: optional_part(problem, "claims", "CLAIMS") or (),
        answer_map=(lambda: optional_part(problem, "answer_map", "answer_map")()) if has_map else None,
    )
    return problem


def _job_names(module: ModuleType, file: Path, needs_types: bool) -> tuple[str, ...]:
    """Return the names in its JOBS. A problem with types may have any helper of that name."""
    jobs = vars(module).get("JOBS")
    if jobs is None or not declares_jobs(read_source(file)):
        return ()
    if not (
        isinstance(jobs, dict) and jobs and all(type(name) is str and isinstance(jobs[name], Job) for name in jobs)
    ):
        raise ProblemError(
            'JOBS must be a dict of Job by name, such as {"count": Job(count, inputs=[...])}', place_text(file)
        )
    if "FUNCTIONS" in vars(module):
        raise ProblemError("it has both JOBS and FUNCTIONS: make those one more of the JOBS", place_text(file))
    if needs_types:
        raise ProblemError("solutions in other files need a problem of their own, and not JOBS", place_text(file))
    return tuple(jobs)


def load_what_it_can(file: Path, job_name: str | None) -> LoadedProblem:
    """Load a bench file for a job's inputs alone, on a side that may lack some of its functions."""
    module, errors = run_what_it_can(file)
    job = job_in(module, job_name)
    if not (job and functions_of(job) and (job.inputs or (job.generate and job.sizes))):
        cause = f"loading it raised {error_text(errors[0])}" if errors else "it lacks the job"
        raise ProblemError(cause, place_text(file))
    problem = _from_a_job(replace(job, functions=functions_of(job)), module, file, job_name)
    return replace(problem, draw=problem.generate and partial(_draw, problem.generate, place_text(file)))


def _place_of_part(file: Path, name: str) -> str:
    found = re.search(rf"^(def )?{name}\b", source := read_source(file), re.MULTILINE)
    return place_text(file, source.count("\n", 0, found.start()) + 1 if found else None)


def _from_short_form(
    module: ModuleType, file: Path, source: str, needs_types: bool, job_name: str | None
) -> LoadedProblem:
    names, job = vars(module), job_in(module, job_name)
    needed = ["generate", "SIZES"] if job_name is None and (needs_types or not (job and job.inputs)) else []
    if missing := [name for name in (*["reference"] * (needs_types or job is None), *needed) if name not in names]:
        advice = "solutions in other files need its annotations" if job and needs_types else ""
        raise ProblemError(
            f"it lacks {' and '.join(missing)}; {advice or '`maskbench init` writes a starter'}", place_text(file)
        )
    if job and not needs_types:
        return _from_a_job(job, module, file, job_name)
    signature = typed_signature(names["reference"], _place_of_part(file, "reference"))
    # In a file with no FUNCTIONS, these may be any helper's names.
    parts = names | dict.fromkeys(("INPUTS",) if job else ("INPUTS", "equal", "RAISES"))
    if _reference_is_unwritten(source):
        parts["reference"] = None  # it has given the types, and knows no answer
    problem = build_problem(_title_of(file), parts, signature, partial(_place_of_part, file))
    return replace(problem, functions=_codes_of(job, file, None) if job else ())


def _title_of(file: Path) -> str:
    return file.parent.name if file.name == "problem.py" else file.stem


def _from_a_job(job: Job, module: ModuleType, file: Path, name: str | None) -> LoadedProblem:
    def place_of_part(part: str) -> str:
        return f"{_place_of_part(file, 'JOBS')}, job {name}" if name else _place_of_part(file, part)

    functions = by_name(job.functions, "a job's functions" if name else "FUNCTIONS", place_of_part("FUNCTIONS"))
    if not (job.factor is None or (type(job.factor) in (int, float) and job.factor > 1)):
        raise ProblemError(f"factor must be above 1, as 1.2 is for 20% slower, not {job.factor!r}", place_of_part(""))
    parts = {field: getattr(job, field) for field in ("generate", "reference", "accepts", "equal")}
    parts |= {field.upper(): getattr(job, field) for field in ("sizes", "inputs", "tolerance", "raises")}
    parts |= {} if name else {part: vars(module)[part] for part in ("EXAMPLES", "__doc__") if part in vars(module)}
    if job.generate and not name:  # such a file may have any helper of that name
        parts["INPUTS"] = None
    if not name and _reference_is_unwritten(read_source(file)):
        parts["reference"] = None
    signature = untyped_signature(job.reference or next(iter(functions.values())))
    return replace(
        build_problem(name or _title_of(file), parts, signature, place_of_part),
        functions=_codes_of(job, file, name),
        factor=job.factor,
        level="strict" if job.strict else "rivals",
        answers="returned" if job.check else "none",
    )


def _codes_of(job: Job, file: Path, job_name: str | None) -> tuple[FunctionCode, ...]:
    named = by_name(job.functions, "FUNCTIONS", _place_of_part(file, "FUNCTIONS")).items()
    return tuple(
        code_of(name, each, listed_loader(file, name, job_name), each is job.reference) for name, each in named
    )


def _reference_is_unwritten(source: str) -> bool:
    """Return whether the body of `reference` is three dots, after any docstring."""
    functions = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    bodies = [each.body[ast.get_docstring(each) is not None :] for each in functions if each.name == "reference"]
    return [[ast.unparse(statement) for statement in body] for body in bodies[-1:]] == [["..."]]


def listed_loader(file: Path, name: str, job_name: str | None) -> bytes:
    return pickle.dumps(partial(listed_function, file, name, job_name))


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
