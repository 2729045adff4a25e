"""Bring a module that a worker has imported to the state that it has in the caller's process.

The worker's own objects are kept wherever they are the same, since the module's other code holds those very ones.
"""

import importlib
import marshal
import pickle
import sys
from abc import ABCMeta
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from maskbench.comparing import difference_between
from maskbench.comparing.kinds import is_from
from maskbench.transport.arrivals import CACHED, note_arrivals
from maskbench.transport.pickling import dumps


class ModuleState(NamedTuple):
    name: str
    variables: dict[str, bytes]  # the pickle of each
    code: dict[str, bytes]  # of each function, since its file may have been edited since it was imported


def variables_of(module: ModuleType) -> Iterator[tuple[str, Any]]:
    """Yield the globals that are not just the module's imports and definitions."""
    for name, value in vars(module).copy().items():
        is_defined = callable(value) and getattr(value, "__name__", None) == name
        if not (name.startswith("__") or isinstance(value, ModuleType) or is_defined):
            yield name, value


def _class_variables_of(module: ModuleType) -> Iterator[tuple[str, Any]]:
    """Yield the data of the module's own classes, by paths such as Config.limit. Methods and fields have a __get__."""
    for name, kind in vars(module).copy().items():
        if type(kind) in (type, ABCMeta) and kind.__module__ == module.__name__:
            for attribute, value in vars(kind).items():
                if not (attribute.startswith(("__", "_abc_")) or hasattr(type(value), "__get__") or callable(value)):
                    yield f"{name}.{attribute}", value


def state_of_module(module: ModuleType) -> ModuleState:
    """Return the module's state. What cannot be copied, such as a lock, is left for its import to make."""
    variables = {}
    for path, value in (*variables_of(module), *_class_variables_of(module)):
        with suppress(Exception):
            variables[path] = dumps(value)
    code = {name: marshal.dumps(function.__code__) for name, function in _functions_of(module).items()}
    return ModuleState(module.__name__, variables, code)


def _functions_of(module: ModuleType) -> dict[str, FunctionType]:
    named = vars(module)
    return {
        name: each
        for name, each in named.copy().items()
        if isinstance(each, FunctionType) and each.__globals__ is named and each.__code__.co_name == name
    }


def restore(state: ModuleState) -> None:
    module = importlib.import_module(state.name)
    for name, function in _functions_of(module).items():
        if name in state.code and (code := marshal.loads(state.code[name])) != function.__code__:
            function.__code__ = code
    note_arrivals(each for each in vars(module).values() if type(each) is CACHED)
    for path, pickled in state.variables.items():
        owner, _, name = path.rpartition(".")
        with suppress(Exception):  # one that cannot be made here stays as the import made it
            _restore_variable(getattr(module, owner) if owner else module, name, pickled)


def _restore_variable(owner: Any, name: str, pickled: bytes) -> None:
    own = vars(owner).get(name)
    if is_from(own, "pint", "UnitRegistry"):
        sys.modules["pint"].set_application_registry(own)  # so that the quantities of an input belong to it
    if name in vars(owner) and dumps(own) == pickled:
        return
    theirs = pickle.loads(pickled)
    if name in vars(owner) and difference_between(own, theirs, 0.0, is_strict=True) is None:
        return
    if isinstance(own, dict | set) and type(theirs) is type(own):
        own.clear()
        own.update(theirs)
    elif isinstance(own, list) and type(theirs) is type(own):
        own[:] = theirs
    else:
        setattr(owner, name, theirs)
    note_arrivals([vars(owner)[name], *getattr(theirs, "__dict__", {}).values()])
