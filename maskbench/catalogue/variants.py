"""A problem's variants, read from their files."""

import importlib.util
from pathlib import Path
from types import ModuleType

from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.header import Header, parse_header, variant_files
from maskbench.catalogue.packages import import_from
from maskbench.contract import Problem
from maskbench.text.files import read_text
from maskbench.text.names import match_name


def read_variant(path: Path) -> Entrant:
    """A file with a bad header is still an entrant, so that it fails the check and does not vanish."""
    source = read_text(path)
    try:
        if path.with_suffix(".py").exists() and path.with_suffix(".pyx").exists():
            raise ValueError("a .py and a .pyx file share this name")
        return Entrant(path.stem, path, source, parse_header(source))
    except ValueError as error:
        header = Header("Its header cannot be read.", backend="cython" if path.suffix == ".pyx" else "python")
        return Entrant(path.stem, path, source, header, fault=f"{path.name}: {error}")


def _files(problem: Problem) -> list[Path]:
    return variant_files(problem.folder) if problem.folder else []


def variants(problem: Problem) -> list[Entrant]:
    return [read_variant(path) for path in _files(problem)]


def variant(problem: Problem, asked: str) -> Entrant:
    files = {path.stem: path for path in _files(problem)}
    return read_variant(files[match_name(asked, files, f"{problem.name} variant")])


def is_installed(entrant: Entrant) -> bool:
    return not entrant.header.requires or importlib.util.find_spec(entrant.header.requires) is not None


def import_variant(entrant: Entrant) -> ModuleType:
    """A Cython file must be built already."""
    return import_from(entrant.path.parent.parent, f"variants.{entrant.path.stem}")
