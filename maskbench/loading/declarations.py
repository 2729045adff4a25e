"""Make a problem of the names that a file declares: the short form, FUNCTIONS, or one of its JOBS."""

import ast
import pickle
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType

from maskbench.catalogue.bench_files import declares_jobs
from maskbench.contract.jobs import Job
from maskbench.loading.listed_functions import by_name, code_of, job_in, listed_function
from maskbench.loading.short_form import build_problem
from maskbench.loading.signatures import typed_signature, untyped_signature
from maskbench.problems.loaded import FunctionCode, LoadedProblem
from maskbench.system.blame import place_text
from maskbench.text.errors import ProblemError
from maskbench.text.files import read_source


def job_names_in(module: ModuleType, file: Path, needs_types: bool) -> tuple[str, ...]:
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


def _place_of_part(file: Path, name: str) -> str:
    found = re.search(rf"^(def )?{name}\b", source := read_source(file), re.MULTILINE)
    return place_text(file, source.count("\n", 0, found.start()) + 1 if found else None)


def from_short_form(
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
        return from_a_job(job, module, file, job_name)
    signature = typed_signature(names["reference"], _place_of_part(file, "reference"))
    # In a file with no FUNCTIONS, these may be any helper's names.
    parts = names | dict.fromkeys(("INPUTS",) if job else ("INPUTS", "equal", "RAISES"))
    if _reference_is_unwritten(source):
        parts["reference"] = None  # it has given the types, and knows no answer
    problem = build_problem(_title_of(file), parts, signature, partial(_place_of_part, file))
    return replace(problem, functions=_codes_of(job, file, None) if job else ())


def _title_of(file: Path) -> str:
    return file.parent.name if file.name == "problem.py" else file.stem


def from_a_job(job: Job, module: ModuleType, file: Path, name: str | None) -> LoadedProblem:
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
