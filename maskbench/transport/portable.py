"""Pickle a value without the project's own classes, since the other side of a gate has other versions of them."""

import io
import sys
from functools import cache
from types import FunctionType
from typing import Any

import cloudpickle

from maskbench.comparing.kinds import State
from maskbench.comparing.markers import marker_name
from maskbench.comparing.states import state_of, what_callers_see
from maskbench.system.blame import is_users_file
from maskbench.transport.sealed import Layouts


def is_the_projects(value: Any) -> bool:
    """Return whether this is one of the project's classes or functions, an instance of one, or one of its markers."""
    if type(value) is object:
        return (marker := marker_name(value)) is not None and _is_users_module(marker.module)
    return _is_users_module((value if isinstance(value, type | FunctionType) else type(value)).__module__)


@cache
def _is_users_module(name: str) -> bool:
    file = getattr(sys.modules.get(name), "__file__", None)
    is_a_copy = name == "__main__" or name not in sys.modules  # of a class in the calling script or test
    return is_users_file(file) if isinstance(file, str) else is_a_copy and name not in sys.stdlib_module_names


class _PortablePickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=5)
        self.layouts: set[tuple[str, tuple[str, ...]]] = set()

    def reducer_override(self, value: Any) -> Any:
        if not is_the_projects(value):
            return super().reducer_override(value)
        if isinstance(value, type) or (isinstance(value, FunctionType) and "<" not in value.__qualname__):
            return str, (value.__qualname__,)
        state = state_of(value)
        if state.has_equality and state.private:
            state.visible = what_callers_see(value)
        members = [f"{name}={each.value!r}" for name, each in getattr(type(value), "__members__", {}).items()]
        self.layouts.add((state.class_name, (*state.public, *state.private, *members)))
        return State, (), vars(state)  # it is made before it is filled, since an object may hold itself


def portable_pickle(value: Any) -> tuple[bytes, Layouts]:
    """Return the pickle, and the names of the attributes of each of the project's classes in it."""
    pickler = _PortablePickler(buffer := io.BytesIO())
    pickler.dump(value)
    return buffer.getvalue(), frozenset(pickler.layouts)
