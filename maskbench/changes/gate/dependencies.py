"""The files that a variant is made of, found by following its imports and includes."""

import re
from collections.abc import Iterator
from pathlib import Path

from maskbench.text.files import MOST_INPUT_BYTES, read_source

_FROM_IMPORT = re.compile(r"^[ \t]*from[ \t]+(\.*)([\w.]*)[ \t]+c?import[ \t]+(\([^)]*\)|.*)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*c?import[ \t]+(.*)", re.MULTILINE)
_INCLUDE = re.compile(r'\b(?:include|VECTOR_CODE|extern[ \t]+from)[ \t]*"([^"\n]+)"')
_BUILD_SETTINGS = "maskbench/compiling/extensions.py"


def dependencies(file: Path, root: Path) -> set[Path]:
    """Return the file and all that it imports.

    Places that hold no file are listed too, since one may have been deleted.
    """
    found, waiting = {file}, [file]
    while waiting:
        if (current := waiting.pop()).is_file():
            new = set(_named_in(current, root)) - found
            found |= new
            waiting += new
    return found


def _named_in(file: Path, root: Path) -> Iterator[Path]:
    text = read_source(file, MOST_INPUT_BYTES)
    for name in _INCLUDE.findall(text):
        yield from ((folder / name).resolve() for folder in (file.parent, root))
    for names in _IMPORT.findall(text):
        for name in re.findall(r"[\w.]+", names):
            yield from _module_files(root, name)
    for dots, module, names in _FROM_IMPORT.findall(text):
        folder = file.parents[min(len(dots), len(file.parents)) - 1] if dots else root
        for name in ("", *re.findall(r"\w+", names)):
            yield from _module_files(folder, f"{module}.{name}")
    if file.suffix == ".pyx":
        yield from (file.with_suffix(".pxd"), root / _BUILD_SETTINGS)


def _module_files(folder: Path, module: str) -> Iterator[Path]:
    path = folder.joinpath(*module.replace("maskbench.impls", "impls").split("."))
    yield from (path / "__init__.py", *(path.parent / (path.name + suffix) for suffix in (".py", ".pyx", ".pxd")))
