"""Recognise a bench file, which is a problem's file that has FUNCTIONS or JOBS. Nothing here runs the file."""

import ast
import difflib
import re
import symtable
import warnings
from contextlib import suppress
from pathlib import Path

from maskbench.system.blame import place_text
from maskbench.text.errors import BadInput
from maskbench.text.files import read_source

_SETTINGS = (
    "FUNCTIONS",
    "SIZES",
    "INPUTS",
    "EXAMPLES",
    "TOLERANCE",
    "RAISES",
    "generate",
    "reference",
    "equal",
    "accepts",
)
_LEAST_LIKENESS = 0.8  # at which SIZE is like SIZES, and SIDE is not
_TAKES_A_SIZE_AND_AN_RNG = re.compile(r"^def generate\(\s*\w+[^,()]*,\s*(rng|rand|r\b)", re.MULTILINE)
_IMPORTS_MASKBENCH = re.compile(r"^(from|import) +maskbench\b", re.MULTILINE)
_TOP_LEVEL_NAME = re.compile(r"^(?:def +)?(\w+)", re.MULTILINE)


def looks_like_a_bench_file(file: Path) -> bool:
    """Return whether the file is meant as one, even if it cannot be used. A library may have a FUNCTIONS of its own."""
    try:
        source = read_source(file)
    except (BadInput, OSError):
        return False
    if declares_jobs(source):
        return True
    if "FUNCTIONS" not in source and not ("SIZES" in source and "generate" in source):
        return False
    names = _names_defined(source)
    if "FUNCTIONS" not in names:
        is_misspelt = any(name.upper().startswith("FUNC") or _like(name) == "FUNCTIONS" for name in _unused(source))
        return is_misspelt and {"SIZES", "generate"} <= names and "reference" not in names
    for module in re.findall(r"^from +\.*([\w.]+) +import +\*", source, re.MULTILINE):
        names |= _names_in_module(module.replace(".", "/"), file)
    is_among_benchmarks = file.parent.name.startswith("bench")
    if "SIZES" in names or ("INPUTS" in names and is_among_benchmarks):
        return True
    if "generate" in names:
        return is_among_benchmarks or _TAKES_A_SIZE_AND_AN_RNG.search(source) is not None
    return is_among_benchmarks and " import *" in source


def declares_jobs(source: str) -> bool:
    """Return whether this is the source of a file with JOBS. Any program may have a name like that for its own ends."""
    return "JOBS" in source and _IMPORTS_MASKBENCH.search(source) is not None and "JOBS" in _names_defined(source)


def require_known_settings(file: Path) -> None:
    """Refuse a name that is close to one of our settings and is never used, since it would be silently ignored."""
    source = read_source(file)
    if declares_jobs(source):
        return
    names = _names_defined(source)
    for name in sorted(_unused(source) - set(_SETTINGS)):
        if name[0].isupper() and (meant := _like(name)):
            line = next((n for n, text in enumerate(source.splitlines(), 1) if re.match(rf"{name}\b", text)), None)
            raise BadInput(f"{place_text(file, line)}: {name} is no setting of a bench file: did you mean {meant}?")
    if "FUNCTIONS" not in names:
        raise BadInput(f"{place_text(file)} does not list FUNCTIONS: add FUNCTIONS = [the ones to measure]")


def _names_in_module(stem: str, importer: Path) -> set[str]:
    """Return the names that a module defines, if its file is beside the importer or in a folder above."""
    for folder in importer.parents:
        for name in (f"{stem}.py", f"{stem}/__init__.py", f"src/{stem}.py", f"src/{stem}/__init__.py"):
            with suppress(BadInput, OSError):
                return _names_defined(read_source(folder / name))
    return set()


def _like(name: str) -> str | None:
    settings = {setting.upper(): setting for setting in _SETTINGS}
    close = difflib.get_close_matches(name.upper(), settings, 1, _LEAST_LIKENESS)
    return settings[close[0]] if close else None


def _names_defined(source: str) -> set[str]:
    """Return the names that the file assigns, defines or imports at its top level."""
    try:
        with warnings.catch_warnings(action="ignore"):
            symbols = symtable.symtable(source, "<file>", "exec").get_symbols()
    except (SyntaxError, ValueError, RecursionError):
        return set(_TOP_LEVEL_NAME.findall(source))  # loading it says what is wrong
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def _unused(source: str) -> set[str]:
    """Return the names that the file assigns at its top level, and never reads."""
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
        read = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        return {name for statement in tree.body for name in assigned_by(statement)} - read
    return set()


def assigned_by(statement: ast.stmt) -> list[str]:
    """Return the plain names that a statement assigns."""
    targets = [statement.target] if isinstance(statement, ast.AnnAssign) else getattr(statement, "targets", [])
    return [target.id for target in targets if isinstance(target, ast.Name)]
