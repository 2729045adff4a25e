"""Make a worker forget what a user's code did, without starting another."""

import sys

from maskbench.catalogue.blame import is_users_file
from maskbench.catalogue.checkout import BUILT_IN


class UsersModules:
    """The user's modules that are imported from now on, wherever they lie and whenever they are imported."""

    def __init__(self) -> None:
        self._others = set(sys.modules)

    def forget(self) -> None:
        """The next import runs each again, and so starts with empty caches."""
        for name in sys.modules.keys() - self._others:
            file = getattr(sys.modules[name], "__file__", None)
            if isinstance(file, str) and file.endswith(".py") and is_users_file(file) and not self._is_ours(file):
                module = sys.modules.pop(name)
                parent, _, child = name.rpartition(".")
                if getattr(sys.modules.get(parent), child, None) is module:
                    delattr(sys.modules[parent], child)
            else:
                self._others.add(name)

    @staticmethod
    def _is_ours(file: str) -> bool:
        return file.startswith(f"{BUILT_IN}/")
