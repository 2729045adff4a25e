"""Import the files of a problem's folder, as a package whose name clashes with nobody's.

asv imports this in an environment that has only the variants' libraries, so it needs no others.
"""

import hashlib
import importlib
import sys
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from maskbench.system.checkout import BUILT_IN


def _add_package(name: str, folder: Path) -> None:
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules.setdefault(name, module_from_spec(spec))


def _private_name(key: bytes) -> str:
    return f"_maskbench_problem_{hashlib.sha256(key).hexdigest()[:12]}"


@cache
def package_of(folder: Path) -> str:
    """Return the name to import this folder by. It is the same in every process, since Numba's cache records it."""
    if folder.parent == BUILT_IN:
        _add_package("maskbench.impls", BUILT_IN)
        return f"maskbench.impls.{folder.name}"
    name = _private_name(bytes(folder))
    _add_package(name, folder)
    return name


def import_from(folder: Path, module: str) -> ModuleType:
    """Import a module of this folder, such as "problem" or "variants.dense"."""
    return importlib.import_module(f"{package_of(folder)}.{module}")


def blank_module_for(path: Path, source: str) -> ModuleType:
    """Return the module that a problem in one file is run in. Copies of the file get one name."""
    name = _private_name(path.name.encode(errors="replace") + source.encode(errors="replace"))
    sys.modules[name] = module = ModuleType(name)
    module.__file__ = str(path)
    return module


def import_file(path: Path, source: str) -> ModuleType:
    exec(compile(source, path, "exec", dont_inherit=True), vars(module := blank_module_for(path, source)))
    return module


def import_built_in(problem: str, module: str) -> ModuleType:
    """Import a module of a built-in problem.

    The asv suite calls this at old commits too, so its name and parameters must stay.
    """
    return import_from(BUILT_IN / problem, module)
