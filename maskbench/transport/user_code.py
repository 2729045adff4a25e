"""Send a user's function to a worker, with the code that it needs there."""

import functools
import inspect
import pickle
import sys
import traceback
from collections.abc import Callable, Iterable
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from multiprocessing.reduction import ForkingPickler
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from maskbench.system.blame import is_users_file
from maskbench.transport.pickling import dumps


def loader_of(make: Callable[[], Any], functions: Iterable[Any]) -> bytes:
    """Return a pickle of a function that does what `make` does.

    The functions that it uses travel whole, with their globals as they now are. Classes are imported, so that they are
    the ones that the user's other modules know. Those of the calling script or test are not: importing it would run it.
    """
    modules = {module for module in map(_users_module, functions) if module}
    calling = {frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None)}
    importable = {module for module in modules if module.__name__ not in {*calling, "__main__"}}
    try:
        pickled = _dumps_by_value(make, modules, {module.__name__ for module in importable})
    except Exception:
        pickled = dumps(make)  # a global such as a lock cannot be copied, but an import makes a new one
    return pickle.dumps(functools.partial(_load, _users_files(), pickled))


def _dumps_by_value(value: Any, modules: set[ModuleType], classes_by_name: set[str]) -> bytes:
    modules = {module for module in modules if module.__name__ not in cloudpickle.list_registry_pickle_by_value()}
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return dumps(value, classes_by_name=classes_by_name)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _users_module(function: Any) -> ModuleType | None:
    name = getattr(inspect.unwrap(getattr(function, "func", function)), "__module__", None)
    module = sys.modules.get(name or "")
    return module if is_users_file(getattr(module, "__file__", None) or "<string>") else None


def _users_files() -> dict[str, str]:
    files = (
        (name, vars(module).get("__file__"))
        for name, module in sys.modules.copy().items()
        if hasattr(module, "__dict__")
    )
    return {name: file for name, file in files if isinstance(file, str) and name != "__main__" and is_users_file(file)}


class _FileFinder:
    """Finds the user's modules where their own process found them, which may not be on its path any more."""

    def __init__(self, files: dict[str, str]) -> None:
        self.files = files

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return spec_from_file_location(name, self.files[name]) if name in self.files else None


def _load(files: dict[str, str], pickled: bytes) -> Any:
    if not any(isinstance(finder, _FileFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _FileFinder(files))
    _let_pools_send_copies()
    return pickle.loads(pickled)()


def _let_pools_send_copies() -> None:
    """Have process pools send a copied function or class whole, since it has no name to be found by."""

    def reducer_override(pickler: Any, value: Any) -> Any:
        if isinstance(value, type | FunctionType) and not _can_be_found(value):
            return _from_a_pool, (_dumps_once(value),)
        return NotImplemented

    ForkingPickler.reducer_override = reducer_override  # type: ignore[method-assign]


def _can_be_found(value: Any) -> bool:
    owner = sys.modules.get(value.__module__)
    return (
        functools.reduce(lambda found, name: getattr(found, name, None), value.__qualname__.split("."), owner) is value
    )


_dumps_once = functools.cache(dumps)


@functools.cache
def _from_a_pool(pickled: bytes) -> Any:
    _let_pools_send_copies()  # for what it sends back
    return pickle.loads(pickled)
