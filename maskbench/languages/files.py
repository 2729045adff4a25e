"""Find the solutions among the files and folders that someone names."""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from pathlib import Path

from maskbench.catalogue.problems import is_a_problem
from maskbench.text.errors import BadInput
from maskbench.text.files import files_below, read_source
from maskbench.text.wording import first_few

MOST_FILES = 1000
_NOT_WORK = ("__pycache__", "__MACOSX", "node_modules", "venv", "__init__.py")
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +([\w.]+)", re.MULTILINE)


def solution_files(
    paths: Sequence[Path], suffixes: Container[str] | None, note: Callable[[str], None]
) -> dict[str, Path]:
    """Return the files by the names to show. Of a folder, take those with these suffixes, or all if there are none."""
    shown: dict[Path, str] = {}
    for path in paths:
        path.stat()  # a mistyped name is an error
        found = _in_folder(path, suffixes, note) if path.is_dir() else [path]
        shown |= {file: str(file.relative_to(path)) if path.is_dir() else file.name for file in found}
    times = Counter(shown.values())
    return {name if times[name] == 1 else str(file): file for file, name in shown.items()}


def _in_folder(folder: Path, suffixes: Container[str] | None, note: Callable[[str], None]) -> list[Path]:
    files = files_below(folder, _NOT_WORK)
    taken = [file for file in files if suffixes is None or file.suffix.lower() in suffixes]
    if len(taken) > MOST_FILES:
        raise BadInput(f"{folder} holds more than {MOST_FILES:,} solutions")
    others = {each for file in taken if file.suffix == ".py" and file.is_file() for each in _not_solutions(file)}
    taken = [file for file in taken if file not in others]
    if not taken:
        raise BadInput(f"{folder} holds no solution")
    if left := [str(file.relative_to(folder)) for file in sorted(set(files) - set(taken))]:
        note(f"Left out of {folder}, as not being solutions: {first_few(left)}")
    return taken


def _not_solutions(file: Path) -> list[Path]:
    """Return the modules that this Python file imports, and itself if it is a problem."""
    with suppress(BadInput, OSError):
        imports = _IMPORT.findall(read_source(file))
        modules = (name for first, second in imports for name in (first or second, f"{first}.{second}"))
        imported = (file.parent / f"{name.strip('.').replace('.', '/')}.py" for name in modules)
        return [each for each in imported if each != file] + [file] * is_a_problem(str(file))
    return []
