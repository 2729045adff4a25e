"""What an object holds, by name, so that it can be compared where its class is absent or has changed."""

import copyreg
import functools
from collections.abc import Mapping, Sequence, Set
from enum import Enum
from typing import Any

from maskbench.comparing.kinds import State, fields_of, kind_of

_SCALARS: tuple[Any, ...] = (str, bytes, int, float, complex)
_PICKLING_METHODS = ("__reduce__", "__reduce_ex__", "__getstate__")


def stand_in_for(value: Any) -> tuple[type, Any]:
    """Return a class that every process has, and what to give it so that it compares as this value does.

    For a State that is its attributes, and for any other class the one argument to make it from.
    """
    if isinstance(value, Enum):
        return _state(value, {"name": value.name, "value": value.value})
    if kind_of(value) == "record":
        return _state(value, fields_of(value))
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return _state(value, dict(zip(value._fields, value, strict=True)))
    for scalar in _SCALARS:
        if isinstance(value, scalar):
            return scalar, scalar(*scalar.__getnewargs__(value))
    if isinstance(value, Mapping):
        return dict, list(value.items())
    if isinstance(value, Sequence | Set):
        return tuple if isinstance(value, Sequence) else frozenset, list(value)
    attributes = _attributes_of(value)
    private = {name: each for name, each in attributes.items() if name.startswith("_")}
    return _state(value, {name: each for name, each in attributes.items() if name not in private}, private)


def _state(value: Any, public: dict[str, Any], private: dict[str, Any] | None = None) -> tuple[type, Any]:
    return State, {"class_name": type(value).__name__, "public": public, "private": private or {}}


def _attributes_of(value: Any) -> dict[str, Any]:
    """Return the attributes by name, without cached ones. A class that pickles itself says what it holds."""
    kind = type(value)
    slots = copyreg._slotnames(kind)  # type: ignore[attr-defined]
    held = {**getattr(value, "__dict__", {}), **{name: getattr(value, name) for name in slots if hasattr(value, name)}}
    if not held or any(getattr(kind, method) is not getattr(object, method) for method in _PICKLING_METHODS):
        reduced = value.__reduce_ex__(4)
        arguments, state = (reduced, None) if isinstance(reduced, str) else (*reduced[1:], None)[:2]
        if isinstance(state, dict) and all(isinstance(name, str) for name in state):
            held = {"_arguments": arguments, **state}
        else:
            held = {"_arguments": arguments, "_state": state}
    return {name: each for name, each in held.items() if not _is_cached(kind, name)}


def _is_cached(kind: type, name: str) -> bool:
    return any(isinstance(vars(each).get(name), functools.cached_property) for each in kind.__mro__)
