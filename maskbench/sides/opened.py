"""Read the audit of the paths that a side's code opened. It serves two purposes, and decides nothing else."""

import filecmp
import os
import shlex
from collections.abc import Iterator
from importlib.machinery import all_suffixes
from importlib.util import source_from_cache
from pathlib import Path

from maskbench.sides import repository
from maskbench.sides.side import Side
from maskbench.text.errors import BadInput
from maskbench.text.wording import first_few
from maskbench.worker import audit


def require_its_own_files(side: Side) -> None:
    """Refuse to rule if a commit's side read a file of the working tree that differs from its own."""
    for path in map(_source_of, _logged(side, audit.IN_THE_WORKING_TREE)):
        own = side.place_of(path)
        if (path.is_file() or own.is_file()) and not (
            path.is_file() and own.is_file() and filecmp.cmp(path, own, False)
        ):
            raise BadInput(
                f"the old side read {path.relative_to(side.working)} of the working tree, so no ruling can be trusted: "
                "import that file, or find it from __file__, and not by an absolute path"
            )


def missed_files_note(*sides: Side) -> str:
    """Name the repository's files that these sides looked for and lack, or return nothing if there are none."""
    return " ".join(filter(None, (_ignored_files_note(sides), _unshipped_files_note(sides))))


def _ignored_files_note(sides: tuple[Side, ...]) -> str:
    missed: set[Path] = set()
    for side in sides:
        wanted = {path for path in _paths_looked_for(side) if not os.path.lexists(side.checkout / path)}
        missed.update(
            repository.ignored_among(side.working, [path for path in wanted if (side.working / path).exists()])
        )
    if not missed:
        return ""
    as_typed = shlex.quote(os.path.relpath(sides[0].working / min(missed, key=str)))
    return (
        f"The code looked for {first_few(sorted(map(str, missed)))}, and what git ignores is left out. "
        f"Add --copy {as_typed}, or list it as copy under [tool.maskbench] in pyproject.toml."
    )


def _unshipped_files_note(sides: tuple[Side, ...]) -> str:
    missed = {
        source
        for side in sides
        for path in map(Path, _logged(side, audit.MISSING))
        if path.is_relative_to(side.installed) and not path.exists() and "__pycache__" not in path.parts
        for source in side.sources_of(str(path.relative_to(side.installed)))
        if (side.checkout / source).exists()
    }
    if not missed:
        return ""
    return (
        f"The code looked for {first_few(sorted(map(str, missed)))} "
        "in the installed package, and the wheel does not hold it. "
        "Ship it there, as with package-data under [tool.setuptools], and commit that before you gate."
    )


def _logged(side: Side, kind: str) -> list[str]:
    entries = os.fsdecode(side.audit_log.read_bytes()).split("\0") if side.audit_log.exists() else []
    return [entry.removeprefix(kind) for entry in dict.fromkeys(entries) if entry.startswith(kind)]


def _source_of(name: str) -> Path:
    is_bytecode = Path(name).parent.name == "__pycache__" and Path(name).name.count(".") == 2 and name.endswith(".pyc")
    return Path(source_from_cache(name) if is_bytecode else name)


def _paths_looked_for(side: Side) -> Iterator[Path]:
    """Yield, as paths from the top of the repository, the files and modules that the side's code did not find."""
    for path in map(Path, _logged(side, audit.MISSING)):
        if path.is_relative_to(side.checkout):
            yield path.relative_to(side.checkout)
        elif path.is_relative_to(side.installed):
            yield from side.sources_of(str(path.relative_to(side.installed)))
    for module in _logged(side, audit.IMPORTED):
        stem = module.replace(".", "/")
        if any((folder / stem).parent.is_dir() for folder in side.roots):
            names = [f"{stem}/__init__.py", *(stem + suffix for suffix in all_suffixes())]
            if not any((side.installed / name).exists() for name in names):
                yield from (source for name in names for source in side.sources_of(name))
