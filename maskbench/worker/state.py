"""Fingerprint what modules keep between calls."""

import sys
import zlib
from collections import deque
from collections.abc import Hashable, Iterable
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

from maskbench.system.blame import is_users_file

_DEPTH = 4  # enough to reach a table of tables that a function or a class holds
_ITEMS = 300  # of each container; its length stands for the rest

Snapshot = dict[str, dict[str, Hashable]]  # by module, then by name


class UsersModules:
    """The user's modules that are imported from now on, wherever they lie and whenever they are imported."""

    def __init__(self) -> None:
        self._others = set(sys.modules)

    def loaded(self) -> list[ModuleType]:
        found = []
        for name in sys.modules.keys() - self._others:
            if isinstance(file := getattr(sys.modules[name], "__file__", None), str) and is_users_file(file):
                found.append(sys.modules[name])
            else:
                self._others.add(name)
        return found


def snapshot(modules: Iterable[ModuleType]) -> Snapshot:
    """Return a fingerprint of each global of these modules."""
    return {
        module.__name__: {
            name: _fingerprint(value, module.__name__, _DEPTH)
            for name, value in vars(module).items()
            if not name.startswith("__") and not isinstance(value, ModuleType)
        }
        for module in modules
    }


def changes(before: Snapshot, after: Snapshot) -> list[str]:
    """Return the names whose values differ. A module that was first imported in between is left for the next call."""
    return sorted(
        {
            f"{module.rpartition('.')[2]}.{name}"
            for module in before.keys() & after.keys()
            for name, _ in before[module].items() ^ after[module].items()
        }
    )


def _fingerprint(value: Any, home: str, depth: int) -> Hashable:
    """Return a value that changes when this one does. Only what the module `home` defines is looked into."""

    def each(items: Any) -> Hashable:
        return tuple(_fingerprint(item, home, depth - 1) for item in islice(items, _ITEMS)) if depth else ()

    if value is None or isinstance(value, int | float | str):
        return repr(value)
    if isinstance(value, dict):
        return len(value), each(value.values())
    if isinstance(value, list | tuple | set | deque):
        return len(value), each(value), value.count(value[0]) if type(value) is list and _is_flat(value) else 0
    if isinstance(value, bytearray) or hasattr(type(value), "tobytes"):
        return zlib.crc32(value if isinstance(value, bytearray) else value.tobytes())
    if getattr(value, "__module__", None) != home:
        return id(value)
    if hasattr(value, "cache_info"):
        return int(value.cache_info().currsize)
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return each([value.__defaults__, value.__kwdefaults__, vars(value), *cells])
    if isinstance(value, type) or type(value).__module__ == home:
        return each(item for name, item in getattr(value, "__dict__", {}).items() if not name.startswith("__"))
    return id(value)  # a compiled function, whose attributes are the compiler's


def _is_flat(items: list[Any]) -> bool:
    """Return whether the list could be a dense memo, which keeps its length but not its count of empty entries."""
    return bool(items) and (items[0] is None or isinstance(items[0], int))
