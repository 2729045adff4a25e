"""Import a variant's module."""

import importlib.util
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType

from maskbench.catalogue.packages import import_from, package_of
from maskbench.catalogue.roots import add_to_import_path
from maskbench.entrants.runnables import Variant
from maskbench.system.checkout import BUILT_IN


def import_variant(variant: Variant) -> ModuleType:
    """Import a variant's module. A Cython file must be built already."""
    if variant.checkout:
        return _import_from_checkout(variant.checkout, variant.path)
    if not variant.path.is_relative_to(BUILT_IN):
        add_to_import_path(variant.path.parent.parent)
    load = partial(import_from, variant.path.parent.parent, f"variants.{variant.path.stem}")
    if b"numba" in variant.path.read_bytes():
        _drop_foreign_numba_cache(variant.path)
    try:
        return load()
    except RuntimeError as error:
        if "no locator available" not in str(error):
            raise
    # Numba found nowhere to write its cache, so it compiles each time.
    from unittest.mock import patch

    with patch("numba.core.dispatcher.Dispatcher.enable_caching"):
        return load()


def _import_from_checkout(checkout: Path, path: Path) -> ModuleType:
    """Import a variant through `solver`, which every release has.

    It then gets that commit's helpers, headers and compiler flags.
    """
    ours = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == "maskbench"}
    sys.path.insert(0, str(checkout))
    try:
        importlib.import_module("maskbench").solver(problem := path.parent.parent.name, path.stem)
    finally:
        sys.path.remove(str(checkout))
        sys.modules.update(ours)
    return next(each for name, each in sys.modules.items() if name.endswith(f"impls.{problem}.variants.{path.stem}"))


def _drop_foreign_numba_cache(path: Path) -> None:
    """Delete a Numba cache that was made under another module name.

    It would break, as when a problem's folder is moved.
    """
    mark = path.parent / "__pycache__" / f"{path.stem}.{package_of(path.parent.parent)}.mark"
    with suppress(OSError):  # a folder that cannot be written to holds no cache of ours
        if not mark.exists():
            for cached in (*mark.parent.glob(f"{path.stem}.*.nbi"), *mark.parent.glob(f"{path.stem}.*.mark")):
                cached.unlink(missing_ok=True)
            mark.parent.mkdir(exist_ok=True)
            mark.touch()
