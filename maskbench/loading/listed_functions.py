"""Plain functions as entrants: those passed to `compare`, and those that a problem's file lists as FUNCTIONS."""

import __future__

import ast
import inspect
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from maskbench.catalogue.bench_files import assigned_by
from maskbench.catalogue.packages import blank_module_for
from maskbench.catalogue.roots import add_to_import_path
from maskbench.contract.jobs import Function, Job
from maskbench.problems.loaded import FunctionCode
from maskbench.system.blame import definition_of
from maskbench.text.errors import ProblemError
from maskbench.text.files import read_source

# A file with FUNCTIONS gives the first as functions of these names, and the rest in capitals.
_FUNCTION_SETTINGS = ("generate", "reference", "accepts", "equal")
_SETTINGS = (*_FUNCTION_SETTINGS, "sizes", "inputs", "tolerance", "raises")


def by_name(functions: Any, called: str = "functions", place: str = "") -> dict[str, Function]:
    """Return the functions by name. Those that share one, as lambdas do, are numbered."""
    named, times = dict[str, Any](), Counter[str]()
    if isinstance(functions, Mapping):
        named = {str(name): function for name, function in functions.items()}
    elif callable(functions) or isinstance(functions, Iterable):
        for function in [functions] if callable(functions) else functions:
            name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
            times[name] += 1
            named[name if times[name] == 1 else f"{name}#{times[name]}"] = function
    if not named or not all(map(callable, named.values())):
        raise ProblemError(f"{called} must be a list of functions, or a dict of them by name", place)
    return named


def source_of(function: Function) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):
        return ""


def code_of(name: str, function: Function, loader: bytes, is_the_reference: bool = False) -> FunctionCode:
    summary = (inspect.getdoc(function) or "Your function.").partition("\n")[0]
    return FunctionCode(name, definition_of(function)[0], source_of(function), summary, loader, is_the_reference)


class _Missing:
    """Stands for a function or a job that could not be made."""


def job_in(module: ModuleType, name: str | None) -> Job | None:
    """Return the job of this name in a bench file's JOBS. With no name, return the one that its FUNCTIONS stand for."""
    names = vars(module)
    if name is not None:
        found = names.get("JOBS", {}).get(name)
        return found if isinstance(found, Job) else None
    settings = {field: names.get(field if field in _FUNCTION_SETTINGS else field.upper()) for field in _SETTINGS}
    return Job(names["FUNCTIONS"], **settings) if "FUNCTIONS" in names else None  # type: ignore[arg-type]


def functions_of(job: Job | None) -> dict[str, Function]:
    """Return those of a job's functions that could be made."""
    with suppress(ProblemError):
        return {name: each for name, each in by_name(job and job.functions).items() if each is not _Missing}
    return {}


def listed_function(path: Path, name: str, job_name: str | None = None) -> Function:
    """Return the function of this name in one of a bench file's jobs."""
    module, errors = run_what_it_can(path)
    if (function := functions_of(job_in(module, job_name)).get(name)) is not None:
        return function
    raise errors[0] if errors else ImportError(f"{job_name or 'FUNCTIONS'} has no {name}")


def run_what_it_can(path: Path) -> tuple[ModuleType, list[BaseException]]:
    """Run a bench file as far as this side's code allows. Return its module and its errors.

    An old commit may lack some of what the file imports, which must not keep its other functions from being compared.
    """
    add_to_import_path(path)
    module, errors = blank_module_for(path, source := read_source(path)), list[BaseException]()

    def or_missing(make: Callable[[], Any]) -> Any:
        try:
            return make()
        except Exception as error:
            errors.append(error)
            return _Missing

    vars(module)["_maskbench_or_missing"] = or_missing
    for code in _statements_of(source, path):
        or_missing(lambda: exec(code, vars(module)))  # noqa: B023 (it is called at once)
    return module, errors


def _statements_of(source: str, path: Path) -> Iterable[CodeType]:
    """Compile the file one statement at a time.

    Each name of an import is a statement of its own, and each function and each job may fail alone.
    """

    def guarded(item: ast.expr) -> ast.expr:
        call = ast.parse("_maskbench_or_missing(lambda: None)", mode="eval").body
        call.args[0].body = item  # type: ignore[attr-defined]
        return item if isinstance(item, ast.Starred) else call

    flags = 0
    for statement in ast.parse(source, path).body:
        parts = [statement]
        if isinstance(statement, ast.Import | ast.ImportFrom):
            fields = dict(ast.iter_fields(statement))
            parts = [ast.copy_location(type(statement)(**{**fields, "names": [n]}), statement) for n in statement.names]
        elif isinstance(statement, ast.Assign | ast.AnnAssign) and {"FUNCTIONS", "JOBS"} & set(assigned_by(statement)):
            calls = [
                each for each in getattr(statement.value, "values", ()) if isinstance(each, ast.Call) and each.args
            ]
            for listed in (*(call.args[0] for call in calls if "JOBS" in assigned_by(statement)), statement.value):
                if isinstance(listed, ast.List | ast.Tuple):
                    listed.elts = list(map(guarded, listed.elts))
                elif isinstance(listed, ast.Dict):
                    listed.values = list(map(guarded, listed.values))
        for part in parts:
            yield (code := compile(ast.Module([part], []), path, "exec", flags, dont_inherit=True))
            flags |= code.co_flags & __future__.annotations.compiler_flag
