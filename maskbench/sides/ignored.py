"""Give a side its own copies of the ignored files that the user asks for."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from maskbench.sides import repository
from maskbench.sides.checkouts import make_way_for
from maskbench.sides.settings import settings_of
from maskbench.sides.side import Side
from maskbench.text.errors import BadInput


def files_to_copy(root: Path, asked: Sequence[Path]) -> list[Path]:
    """Return the ignored files at or below the paths from --copy and from pyproject.toml.

    A file that git tracks is never among them, since each side must keep its own version of that.
    """
    paths = [_inside(root, path, "--copy") for path in asked]
    paths += [_inside(root, root / name, "copy in [tool.maskbench]") for name in settings_of(root).copy]
    not_ignored = repository.working_files(root) if paths else set()
    return [file for path in dict.fromkeys(paths) for file in _files_at(path) if file not in not_ignored]


def copy_into_checkout(side: Side, files: list[Path]) -> None:
    for file in files:
        make_way_for(side.place_of(file), side.checkout)
        _copy_if_absent(file, side.place_of(file))


def copy_into_packages(side: Side, files: list[Path]) -> None:
    """Put a file that lies in a package beside the installed package too, since a wheel may leave out ignored files."""
    for file in map(side.place_of, files):
        for root in side.roots:
            if root in file.parent.parents and (side.installed / file.relative_to(root).parts[0]).is_dir():
                _copy_if_absent(file, side.installed / file.relative_to(root))


def _copy_if_absent(source: Path, target: Path) -> None:
    if not os.path.lexists(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)


def _inside(root: Path, asked: Path, named_by: str) -> Path:
    path = asked.resolve() if asked.name == ".." else asked.parent.resolve() / asked.name
    if not path.is_relative_to(root):
        raise BadInput(f"{named_by} names {asked}, which is outside this repository")
    if not path.exists():
        raise BadInput(f"{named_by} names {path.relative_to(root)}, which does not exist")
    return path


def _files_at(path: Path) -> Iterator[Path]:
    """Yield the files at or below a path. Links are followed, so that a side gets copies and never a way back."""
    if path.is_file():
        yield path
    for folder, folders, names in os.walk(path, followlinks=True):
        folders[:] = [name for name in folders if name not in (".git", "__pycache__")]
        yield from (file for name in names if name != ".git" and (file := Path(folder, name)).is_file())
