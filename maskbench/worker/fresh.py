"""Make a worker forget what a user's code did, without starting another."""

import sys
from functools import cache
from importlib.machinery import SourceFileLoader
from types import ModuleType

from maskbench.catalogue.blame import is_users_file
from maskbench.catalogue.checkout import BUILT_IN


class UsersModules:
    """The user's modules that are imported from now on, wherever they lie and whenever they are imported."""

    def __init__(self) -> None:
        self._others = set(sys.modules)

    def loaded(self) -> dict[str, ModuleType]:
        found = {}
        for name in sys.modules.keys() - self._others:
            if isinstance(file := getattr(sys.modules[name], "__file__", None), str) and is_users_file(file):
                found[name] = sys.modules[name]
            else:
                self._others.add(name)
        return found

    def forget(self) -> None:
        """The next import runs each again, and so starts with empty caches."""
        for name, module in self.loaded().items():
            if str(module.__file__).endswith(".py") and not str(module.__file__).startswith(f"{BUILT_IN}/"):
                del sys.modules[name]
                parent, _, child = name.rpartition(".")
                if getattr(sys.modules.get(parent), child, None) is module:
                    delattr(sys.modules[parent], child)


def compile_each_module_once() -> None:
    """A module that is run again inside the timing must not be charged for its compiling."""
    SourceFileLoader.get_code = cache(SourceFileLoader.get_code)  # type: ignore[method-assign]
