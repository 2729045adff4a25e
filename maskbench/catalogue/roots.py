"""The folders of a repository that its own code is imported from, whatever its layout."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_NOT_SOURCE = {"build", "dist", "doc", "docs", "examples", "node_modules", "site-packages", "test", "tests", "vendor"}
_MOST_DEPTH = 4


def source_folders(top: Path) -> Iterator[tuple[Path, list[str]]]:
    """Yield each folder that is no package, with its files' names. The shallowest come first."""
    level = [top]
    for _ in range(_MOST_DEPTH):
        below = []
        for folder in level:
            _, folders, files = next(os.walk(folder), ("", [], []))
            if "pyvenv.cfg" not in files and (folder == top or "__init__.py" not in files):
                yield folder, files
                below += [folder / name for name in sorted(folders) if name[0] not in "._" and name not in _NOT_SOURCE]
        level = below


@cache
def import_roots(top: Path, problem: Path) -> tuple[Path, ...]:
    """Return the top, each project's folder and its src, and whatever holds a package.

    Those above the problem come first.
    """
    roots = [top]
    for folder, files in source_folders(top):
        holds_a_package = any(folder.glob("*/__init__.py"))
        is_src = folder.name == "src" and folder.parent in roots
        roots += [folder] if holds_a_package or is_src or not set(files).isdisjoint(PROJECT_FILES) else []

    def distance(root: Path) -> tuple[int, bool]:
        return -len(Path(os.path.commonpath([root, problem])).parts), root.name != "src"

    return tuple(sorted(dict.fromkeys(roots), key=distance))


def project_top(path: Path) -> Path | None:
    """Return the top of the git repository that holds this path, or else the folder of the nearest project."""
    above = [folder for folder in path.parents if any((folder / name).exists() for name in (".git", *PROJECT_FILES))]
    return next((folder for folder in above if (folder / ".git").exists()), above[0] if above else None)


@cache
def add_to_import_path(problem: Path) -> None:
    """Let a problem import the files beside it, and its repository's code, where that is not installed."""
    top, beside = project_top(problem), [] if problem.is_dir() else [problem.parent]
    roots = [root for root in import_roots(top, problem) if root not in beside] if top else []
    # When benchmarks/ledger.py imports ledger, it means the repository's package and not itself.
    has_namesake = PathFinder.find_spec(problem.stem, [str(root) for root in roots]) is not None
    folders = [*roots, *beside] if has_namesake else [*beside, *roots]
    sys.path += [str(folder) for folder in folders if str(folder) not in sys.path]
