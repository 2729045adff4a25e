"""Bring a module that a worker has imported to the state that it has in the caller's process.

The worker's own objects are kept wherever they are the same, since the module's other code holds those very ones.
"""

import importlib
import marshal
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from maskbench.comparing import difference_between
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


def state_of_module(module: ModuleType, pickled: Callable[[Any], bytes]) -> ModuleState:
    """Return the module's state. What cannot be copied, such as a lock, is left for its import to make."""
    variables = {}
    for name, value in variables_of(module):
        with suppress(Exception):
            variables[name] = pickled(value)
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
    for name, pickled in state.variables.items():
        with suppress(Exception):  # one that cannot be made here stays as the import made it
            _restore_variable(vars(module), name, pickled)


def _restore_variable(variables: dict[str, Any], name: str, pickled: bytes) -> None:
    own = variables.get(name)
    if name in variables and dumps(own) == pickled:
        return
    theirs = pickle.loads(pickled)
    if name in variables and difference_between(own, theirs, 0.0, is_strict=True) is None:
        return
    if isinstance(own, dict | set) and type(theirs) is type(own):
        own.clear()
        own.update(theirs)
    elif isinstance(own, list) and type(theirs) is type(own):
        own[:] = theirs
    else:
        variables[name] = theirs
