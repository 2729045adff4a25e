"""Find the objects that a module keeps only to be recognised, such as `EMPTY = object()`.

A copy of one is useless, since code tests for it with `is`. So it travels by its name, and is compared by that.
"""

import copyreg
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any, NamedTuple

from maskbench.system.blame import is_users_file

_SCALARS = {bool, int, float, complex, str, bytes, type(None)}


class MarkerName(NamedTuple):
    module: str
    path: str  # such as EMPTY, or Table.EMPTY
    is_importable: bool  # or else its module is a script, whose functions travel as copies


class _Known:
    """The markers of this process. Holding each keeps its id from being reused."""

    module_count = 0
    scripts: frozenset[str] = frozenset({"__main__"})
    in_modules: dict[int, tuple[Any, MarkerName]] = {}  # noqa: RUF012
    arrived: dict[MarkerName, Any] = {}  # noqa: RUF012


def look_again(scripts: frozenset[str]) -> None:
    """Forget the markers that were found, since the user may have made others. These modules must not be imported."""
    _Known.module_count, _Known.scripts = 0, scripts


def attributes_of(value: Any) -> dict[str, Any]:
    """Return what an instance holds in its dict and its slots."""
    slots = copyreg._slotnames(type(value))  # type: ignore[attr-defined]
    return {**getattr(value, "__dict__", {}), **{name: getattr(value, name) for name in slots if hasattr(value, name)}}


def pickles_itself(kind: type) -> bool:
    return not _is_inherited(kind, "__reduce__", "__reduce_ex__", "__getstate__")


def _is_inherited(kind: type, *methods: str) -> bool:
    """Return whether the class has these methods just as `object` has them."""
    return all(getattr(kind, method) is getattr(object, method) for method in methods)


def marker_state(value: Any) -> dict[str, Any] | None:
    """Return the attributes of an object that could be a marker, with `...` for itself, or None for any other value.

    A marker has no ==, and holds nothing that another value could share.
    """
    if not _is_inherited(type(value), "__new__", "__eq__") or pickles_itself(type(value)):
        return None
    held = attributes_of(value)
    if not all(each is value or type(each) in _SCALARS for each in held.values()):
        return None
    try:
        value.__reduce_ex__(4)
    except TypeError:  # it holds more in C
        return None
    return {name: ... if each is value else each for name, each in held.items()}


def marker_name(value: Any) -> MarkerName | None:
    """Return the name that a module gives this object, if it is a marker."""
    if marker_state(value) is None:
        return None
    for name, marker in _Known.arrived.items():
        if marker is value:
            return name
    if _Known.module_count != len(sys.modules):
        _Known.module_count = len(sys.modules)
        # The first name wins. A module is listed before those that import from it, and scripts come last.
        found = sorted(_named_objects(), key=lambda each: not each[1].is_importable)
        _Known.in_modules = {id(marker): (marker, name) for marker, name in reversed(found)}
    return _Known.in_modules.get(id(value), (None, None))[1]


def _named_objects() -> Iterator[tuple[Any, MarkerName]]:
    """Yield the globals that could be markers, and the attributes of the user's classes that could."""
    for module_name, module in sys.modules.copy().items():
        # builtins._ is the last value shown, and multiprocessing gives the script a second name.
        if type(module) is not ModuleType or module_name in ("builtins", "__mp_main__"):
            continue
        named, is_script = vars(module).copy(), module_name in _Known.scripts
        if is_script or is_users_file(named.get("__file__") or "<string>"):
            for name, kind in [each for each in named.items() if isinstance(each[1], type)]:
                named |= {f"{name}.{attribute}": each for attribute, each in vars(kind).items()}
        for path, value in named.items():
            # This makes no call, since every global of every module is tried.
            if type(value).__new__ is object.__new__:  # type: ignore[comparison-overlap]
                yield value, MarkerName(module_name, path, not is_script)


def marker_named(name: MarkerName, kind: type, state: dict[str, Any]) -> Any:
    """Return this process's own marker of that name. If it has none with that state, return a copy."""
    copy: Any = object.__new__(kind)
    for attribute, each in state.items():
        object.__setattr__(copy, attribute, copy if each is ... else each)
    own = _imported(name) if name.is_importable else _Known.arrived.setdefault(name, copy)
    return own if type(own) is kind and marker_state(own) == state else copy


def _imported(name: MarkerName) -> Any:
    try:
        __import__(name.module)
    except ImportError:
        return None
    found: Any = sys.modules[name.module]
    for step in name.path.split("."):
        found = getattr(found, step, None)
    return found
