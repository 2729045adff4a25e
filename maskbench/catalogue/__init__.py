"""Find the problems and their variants from the files under impls/."""

import difflib
import importlib.util
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from maskbench.catalogue.build import refresh_kernels
from maskbench.catalogue.checkout import BUILT_IN
from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.header import Header, parse_header, variant_files
from maskbench.catalogue.packages import import_from
from maskbench.contract import Problem
from maskbench.text.errors import BadInput


def problem_names() -> list[str]:
    return sorted(file.parent.name.replace("_", "-") for file in BUILT_IN.glob("*/problem.py"))


def match_name(asked: str, names: Iterable[str], kind: str) -> str:
    """The name meant, with - or _ and in either case."""
    known = {name.lower().replace("-", "_"): name for name in names}
    key = asked.lower().replace("-", "_")
    if key in known:
        return known[key]
    close = difflib.get_close_matches(key, known, n=1)
    hint = f"did you mean {known[close[0]]}?" if close else f"choose from {', '.join(known.values())}"
    raise BadInput(f"no {kind} is named {asked!r}: {hint}")


def problem_name(asked: str) -> str:
    return match_name(asked, problem_names(), "problem")


def folder(problem: str) -> Path:
    return BUILT_IN / problem.replace("-", "_")


def load_problem(problem: str) -> Problem:
    contract: Problem = import_from(folder(problem), "problem").PROBLEM
    return contract


def optional_part(problem: str, module: str, name: str) -> Any:
    """Something that only some problems have, such as TABLE in table.py. None if this one lacks it."""
    if not (folder(problem) / f"{module}.py").exists():
        return None
    refresh_kernels(folder(problem))
    return getattr(import_from(folder(problem), module), name)


def read_variant(problem: str, path: Path) -> Entrant:
    """A file with a bad header is still an entrant, so that it fails the check and does not vanish."""
    source = path.read_text("utf-8-sig", errors="replace")
    try:
        if path.with_suffix(".py").exists() and path.with_suffix(".pyx").exists():
            raise BadInput("a .py and a .pyx file share this name")
        return Entrant(problem, path.stem, path, source, parse_header(source))
    except ValueError as error:
        header = Header("Its header cannot be read.", backend="cython" if path.suffix == ".pyx" else "python")
        return Entrant(problem, path.stem, path, source, header, fault=f"{path.name}: {error}")


def variants(problem: str) -> list[Entrant]:
    return [read_variant(problem, path) for path in variant_files(folder(problem))]


def variant(problem: str, asked: str) -> Entrant:
    files = {path.stem: path for path in variant_files(folder(problem))}
    return read_variant(problem, files[match_name(asked, files, f"{problem} variant")])


def is_installed(entrant: Entrant) -> bool:
    return not entrant.header.requires or importlib.util.find_spec(entrant.header.requires) is not None
