"""What an object holds, by name, so that it can be compared where it has no ==, or its class is absent or changed."""

import functools
import sys
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum
from operator import attrgetter
from types import FunctionType, ModuleType
from typing import Any

from maskbench.comparing.kinds import State, fields_of, has_its_own_equality, is_from, kind_of
from maskbench.comparing.markers import attributes_of, marker_name, pickles_itself

_SCALARS: tuple[Any, ...] = (str, bytes, int, float, complex)
_METHODS_OF_A_LIST = ("__len__", "__iter__", "__getitem__")


def state_of(value: Any) -> State:
    """Return a stand-in for the value that needs none of its classes. Its parts are the value's own."""
    state = State()
    state.class_name, state.private, state.cached, state.visible = type(value).__name__, {}, (), {}
    state.has_equality = has_its_own_equality(value)
    if (contents := _contents_of(value)) is not None:
        state.public, state.has_equality = contents, state.has_equality and kind_of(value) == "record"
        if extends_a_container(value):
            _add_attributes(state, type(value), _held_beside_its_items(value))
    elif isinstance(value, FunctionType):
        state.public, state.private = {}, _parts_of_a_function(value)
    else:
        _fill_with_attributes(state, value)
    return state


def what_callers_see(value: Any) -> dict[str, Any]:
    """Return an object's own text, and those of its public properties that are plain values."""
    kind, seen = type(value), {}
    readers: dict[str, Callable[[Any], Any]] = {
        f".{name}": attrgetter(name)
        for name in dir(kind)
        if not name.startswith("_") and isinstance(getattr(kind, name, None), property)
    }
    if any(method in vars(each) for each in kind.__mro__[:-1] for method in ("__str__", "__repr__")):
        readers[".__str__()"] = str
    for step, read in readers.items():
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            if _is_plain(found := read(value)):
                seen[step] = found
    return seen


def _is_plain(value: Any) -> bool:
    return all(map(_is_plain, value)) if type(value) in (tuple, list) else type(value) in (*_SCALARS, bool, type(None))


def extends_a_container(value: Any) -> bool:
    """Return whether the value is a string or a container of someone's own class, with attributes beside its items."""
    if type(value).__module__.partition(".")[0] in sys.stdlib_module_names or isinstance(value, Enum | type):
        return False
    return kind_of(value) in ("sequence", "mapping", "set", "exact") and bool(attributes_of(value))


def _held_beside_its_items(container: Any) -> dict[str, Any]:
    if not pickles_itself(type(container)):
        return attributes_of(container)
    state = (*container.__reduce_ex__(4), None)[2]  # its arguments are its items again
    return state if isinstance(state, dict) else {"_contents": state}


def _contents_of(value: Any) -> dict[str, Any] | None:
    """Return the parts of a value whose kind says which parts count, or None if it is of no such kind."""
    if isinstance(value, Enum):
        return {".name": value.name, ".value": value.value}
    if isinstance(value, ModuleType):
        return {".__name__": value.__name__}
    if kind_of(value) == "record":
        return {f".{name}": each for name, each in fields_of(value).items()}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return {"._fields": value._fields, "": tuple(value)}
    if is_from(value, "networkx", "Graph"):  # the three parts that networkx.utils.graphs_equal compares
        return {".nodes": dict(value.nodes.items()), ".adj": _as_dicts(value.adj), ".graph": value.graph}
    for scalar in _SCALARS:
        if isinstance(value, scalar):
            return {"": scalar(*scalar.__getnewargs__(value))}
    if isinstance(value, Mapping):
        return {"": dict(value.items())}
    if isinstance(value, Sequence | Set):
        return {"": tuple(value) if isinstance(value, Sequence) else frozenset(value)}
    return None


def _as_dicts(view: Any) -> Any:
    """Return a graph's nested views as dicts, down to those that hold an edge's data."""
    return view if isinstance(view, dict) else {key: _as_dicts(each) for key, each in view.items()}


def _parts_of_a_function(function: FunctionType) -> dict[str, Any]:
    """Return what a function is made of. Two that differ in this may still do the same, so none of it is public."""
    code = function.__code__
    constants = [getattr(each, "co_code", each) for each in code.co_consts]
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    defaults = function.__defaults__, function.__kwdefaults__
    return {".__code__": (code.co_code, code.co_names, constants), ".__closure__": cells, ".__defaults__": defaults}


def _fill_with_attributes(state: State, value: Any) -> None:
    kind, held = type(value), attributes_of(value)
    if not held and (marker := marker_name(value)):
        state.public = {"marker": marker.path}
        return
    state.public, state.cached = {}, tuple(f".{name}" for name in held if _is_cached(kind, name))
    _add_attributes(state, kind, _as_it_pickles_itself(value) if pickles_itself(kind) or not held else held)
    if _shows_its_items(value):
        state.public[""] = list(value)


def _shows_its_items(value: Any) -> bool:
    """Return whether the value is a container, whose items any caller can see, wherever it keeps them."""
    return isinstance(value, Collection) or all(hasattr(type(value), each) for each in _METHODS_OF_A_LIST)


def _add_attributes(state: State, kind: type, held: dict[str, Any]) -> None:
    for name, each in held.items():
        if not _is_cached(kind, name):
            (state.private if name.startswith("_") else state.public)[f".{name}"] = each


def _as_it_pickles_itself(value: Any) -> dict[str, Any]:
    """Return what an object says that it holds. Of a stream or another of Python's own objects, that is public."""
    reduced = value.__reduce_ex__(4)
    arguments, state = (reduced, None) if isinstance(reduced, str) else (*reduced[1:], None)[:2]
    if isinstance(state, dict) and all(isinstance(name, str) for name in state):
        return {"_arguments": arguments, **state}
    is_pythons = type(value).__module__.partition(".")[0] in sys.stdlib_module_names
    return {"contents" if is_pythons else "_contents": (arguments, state)}


def _is_cached(kind: type, name: str) -> bool:
    return any(isinstance(vars(each).get(name), functools.cached_property) for each in kind.__mro__)
