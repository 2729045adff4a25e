"""Choose and pair our own variants, in a checkout of maskbench.

There are too many to run them all, and their imports can be followed. The new ones run in place, as for any command.
"""

import filecmp
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from maskbench.catalogue.header import variant_files
from maskbench.changes.gate.dependencies import dependencies
from maskbench.changes.pairs import Pair, built_in_variants, pair_of
from maskbench.compiling.stale import BuildError, binary_of, refresh
from maskbench.entrants.variants import read_variant
from maskbench.sides.side import Side


def changed_pairs(old: Side, folder: Path) -> tuple[list[str], list[Pair]]:
    """Return the names of all the problem's variants, and a pair for each that is made of a file which has changed."""
    files = variant_files(folder)
    changed = [file for file in files if _has_changed(old, file)]
    for kernel in folder.glob("*.pyx") if changed else ():
        if not _has_changed(old, kernel):  # so it need not be compiled again
            with suppress(BuildError, OSError):  # the check reports a failed build
                refresh(folder, kernel)
                shutil.copy(binary_of(kernel), old.place_of(folder))
    earlier = built_in_variants(old, folder)
    return [file.stem for file in files], [pair_of(read_variant(file), earlier.get(file.stem)) for file in changed]


def _has_changed(old: Side, file: Path) -> bool:
    return any(
        _differs(each, old.place_of(each))
        for each in dependencies(file, old.working)
        if each.is_relative_to(old.working)
    )


@cache
def _differs(file: Path, earlier: Path) -> bool:
    if file.is_file() and earlier.is_file():
        return not filecmp.cmp(file, earlier, shallow=False)
    return file.is_file() != earlier.is_file()
