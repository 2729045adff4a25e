"""What the runners for a user's Python file share: its libraries and its compiling are done once, off the clock."""

import ast
import importlib
import importlib.util
import inspect
import linecache
import os
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

from maskbench.entrants.entrant import Entrant
from maskbench.system.blame import is_users_file
from maskbench.worker import warmups

_NUMBA_DECORATORS = ("jit", "njit", "vectorize", "guvectorize")


def compile_source(entrant: Entrant, scratch: Path) -> CodeType:
    """Compile the decoded text under the file's own name, so that tracebacks show the user's lines."""
    name = str(entrant.path)
    linecache.cache[name] = (len(entrant.source), None, entrant.source.splitlines(keepends=True), name)
    sys.path.append(str(entrant.path.resolve().parent))
    # Leave nothing in the user's folder.
    sys.dont_write_bytecode = True
    os.environ["NUMBA_CACHE_DIR"] = str(scratch)
    warmups.keep_compiled_modules()
    _import_libraries(tree := ast.parse(entrant.source))
    if warmups.uses_numba() and not _compiles_in_a_variable(tree, entrant.runnable.prints_answer):
        _compile_each_function_once()
    return compile(entrant.source, name, "exec", dont_inherit=True)


def _import_libraries(tree: ast.Module) -> None:
    """Import the libraries that the file names, but none of the user's own modules."""
    for node in ast.walk(tree):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in [node.module or ""] if isinstance(node, ast.ImportFrom) and not node.level else names:
            with suppress(Exception):  # it fails again in the run, at the user's own line
                origin = importlib.util.find_spec(name.partition(".")[0]).origin  # type: ignore[union-attr]
                if origin and not (origin.startswith("/") and is_users_file(origin)):
                    importlib.import_module(name)


def _compiles_in_a_variable(tree: ast.Module, is_program: bool) -> bool:
    """Return whether a function that Numba may compile reads a global that may depend on the input.

    Numba takes a global for a constant, so each run then needs its own compiling.
    """
    variables = {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}
    if is_program:
        statements = [node for node in tree.body if not isinstance(node, ast.FunctionDef | ast.ClassDef)]
        stored = Counter(name for node in statements for name in _names_in(node, ast.Store))
        constants: set[str] = set()
        for node in statements:
            if isinstance(node, ast.Assign) and set(_names_in(node.value, ast.Load)) <= constants:
                constants |= {
                    name for name in _names_in(node, ast.Store) if stored[name] == 1 and _is_scalar(node.value)
                }
        variables |= stored.keys() - constants
    wrapped = {ast.unparse(node.args[0]) for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args}
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    for function in (each for each in functions if each.decorator_list or each.name in wrapped):
        own = {*_names_in(function, ast.Store), *(each.arg for each in ast.walk(function) if isinstance(each, ast.arg))}
        if variables & (set(_names_in(function, ast.Load)) - own):
            return True
    return False


def _names_in(node: ast.AST, use: type[ast.expr_context]) -> list[str]:
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)]


def _is_scalar(value: ast.expr) -> bool:
    return not any(isinstance(each, ast.Call | ast.List) for each in ast.walk(value))


def _compile_each_function_once() -> None:
    """Make Numba's decorators return what they made before for the same code.

    The file's top level is run again for each call, which would otherwise compile each time.
    """
    numba, compiled = sys.modules["numba"], dict[int, tuple[CodeType, Any]]()

    def once(decorate: Callable[[Any], Any], function: Any) -> Any:
        if not inspect.isfunction(function) or function.__closure__ or not is_users_file(function.__code__.co_filename):
            return decorate(function)
        code = function.__code__
        if id(code) not in compiled:
            compiled[id(code)] = code, decorate(function)
        return compiled[id(code)][1]

    def remembering(decorator: Any) -> Callable[..., Any]:
        def decorate(*args: Any, **options: Any) -> Any:
            if args and inspect.isfunction(args[0]):
                return once(lambda function: decorator(function, *args[1:], **options), args[0])
            return lambda function: once(lambda function: decorator(*args, **options)(function), function)

        return decorate

    for name in _NUMBA_DECORATORS:
        setattr(numba, name, remembering(getattr(numba, name)))
