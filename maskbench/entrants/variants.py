"""A problem's variants, read from their files."""

import importlib.util
from dataclasses import replace
from pathlib import Path

from maskbench.catalogue.header import Header, parse_header, variant_files
from maskbench.entrants.entrant import Entrant, function_entrant
from maskbench.entrants.policy import REFERENCE, TYPED_REFERENCE, VARIANT
from maskbench.entrants.runnables import PickledFunction, Runnable, Unrunnable, Variant
from maskbench.problems.loaded import LoadedProblem
from maskbench.text.files import MOST_INPUT_BYTES, read_source
from maskbench.text.names import match_name


def read_variant(path: Path, checkout: Path | None = None) -> Entrant:
    """Read a variant's file.

    One with a bad header is still an entrant, so that it fails the check and does not vanish.
    """
    source = read_source(path, MOST_INPUT_BYTES)
    try:
        if path.with_suffix(".py").exists() and path.with_suffix(".pyx").exists():
            raise ValueError("a .py and a .pyx file share this name")
        header = parse_header(source)
    except ValueError as error:
        header = Header("Its header cannot be read.", backend="cython" if path.suffix == ".pyx" else "python")
        return Entrant(path.stem, path, source, header, VARIANT, Unrunnable(f"{path.name}: {error}"))
    runnable: Runnable = Variant(path, takes_arrays=header.takes_arrays, checkout=checkout)
    if header.requires and importlib.util.find_spec(header.requires) is None:
        runnable = Unrunnable(f"it needs a package: pip install {header.requires}", "not_installed")
    return Entrant(path.stem, path, source, header, VARIANT, runnable)


def _files(problem: LoadedProblem) -> list[Path]:
    return variant_files(problem.folder) if problem.folder else []


def reference_entrant(problem: LoadedProblem) -> Entrant | None:
    if (code := problem.reference_code) is None or problem.reference_program:
        return problem.reference_program
    header = Header("The problem's reference, which decides what is right.", technique="reference")
    policy = TYPED_REFERENCE if problem.has_types else REFERENCE
    return Entrant("reference", code.path, code.source, header, policy, PickledFunction(code.loader))


def _own_functions(problem: LoadedProblem) -> list[Entrant]:
    """Return the problem's FUNCTIONS, and its reference if that is meant for any input and is not among them."""
    listed = [function_entrant(code) for code in problem.functions]
    reference = reference_entrant(problem) if problem.has_general_reference else None
    if reference is None or any(code.is_the_reference for code in problem.functions):
        return listed
    return [*listed, replace(reference, name="reference#2") if "reference" in [e.name for e in listed] else reference]


def variants(problem: LoadedProblem) -> list[Entrant]:
    """Return all of the problem's own entrants."""
    return [*map(read_variant, _files(problem)), *_own_functions(problem)]


def variant(problem: LoadedProblem, asked: str) -> Entrant:
    files, functions = {path.stem: path for path in _files(problem)}, {e.name: e for e in _own_functions(problem)}
    name = match_name(asked, [*files, *functions], f"{problem.name} variant")
    return read_variant(files[name]) if name in files else functions[name]
