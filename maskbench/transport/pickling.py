"""Send values and functions to a worker, closures and lambdas included."""

import functools
import io
import marshal
import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any, TypeVar
from weakref import WeakSet

import cloudpickle

from maskbench.comparing.kinds import is_from
from maskbench.comparing.markers import marker_name, marker_named, marker_state
from maskbench.transport.arrivals import CACHED

# By their classes' names. `from random import choice` holds one, and a copy of it would never be seeded.
_GLOBAL_GENERATORS = {"Random": ("random", "_inst"), "RandomState": ("numpy.random.mtrand", "_rand")}
_DEEP_STACK_BYTES = 1 << 29  # reserved, and touched only as far as a value nests
_DEEP_RECURSION_LIMIT = 1_000_000  # what that stack holds, at about 500 bytes a frame

_whole_classes: WeakSet[type] = WeakSet()  # that have been sent or received by value
Made = TypeVar("Made")
SetAside = Callable[[pickle.PickleBuffer], Any]


def _with_empty_cache(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _cached_property(function: Any, name: str | None) -> Any:
    made = functools.cached_property(function)
    made.attrname = name
    return made


def _attribute_of(module: str, name: str) -> Any:
    __import__(module)
    return getattr(sys.modules[module], name)


def _pints_registry() -> Any:
    return _attribute_of("pint", "get_application_registry")().get()


def _fill_class_once(kind: type, how: tuple[Callable[[type, Any], Any], Any]) -> None:
    """Give a class its attributes the first time that it arrives.

    cloudpickle would overwrite them with each instance.
    """
    if kind not in _whole_classes:
        _whole_classes.add(kind)
        how[0](kind, how[1])


def _by_its_name(value: Any) -> Any:
    """Pickle by name a compiled routine that does not know its own module, such as one of LAPACK's."""
    for name, module in sorted(sys.modules.copy().items(), key=lambda pair: pair[0].count(".")):
        if (getattr(module, "__file__", None) or "").endswith(".so"):
            for attribute in (attribute for attribute, each in vars(module).items() if each is value):
                return _attribute_of, (name, attribute)
    return NotImplemented


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Copies the functions and classes that cannot be imported, and keeps each marker one object."""

    reductions: Mapping[int, tuple[Any, ...]] = {}  # how to pickle some objects, by their ids
    on_object: Callable[[Any], None] | None = None

    def reducer_override(self, value: Any) -> Any:
        if self.on_object:
            self.on_object(value)
        if reduction := self.reductions.get(id(value)):
            return reduction
        place = _GLOBAL_GENERATORS.get(type(value).__name__)
        if place and value is getattr(sys.modules.get(place[0]), place[1], None):
            return _attribute_of, place
        if marker := marker_name(value):
            return marker_named, (marker, type(value), marker_state(value))
        if type(value) is CodeType:  # cloudpickle would drop the file's name, which messages and the profiler need
            return marshal.loads, (marshal.dumps(value),)
        if type(value) is CACHED:  # or it would be pickled as a name, which a worker may be unable to find
            return _with_empty_cache, (value.__wrapped__, value.cache_parameters())
        if type(value) is functools.cached_property:  # which may hold a lock
            return _cached_property, (value.func, value.attrname)
        if type(value).__name__ == "UnitRegistry" and is_from(value, "pint", "UnitRegistry"):
            return _pints_registry, ()  # which pint gives to every quantity that it unpickles
        if type(value).__name__ == "fortran":
            return _by_its_name(value)
        return self._reduce_class(value) if isinstance(value, type) else super().reducer_override(value)

    def _reduce_class(self, kind: type) -> Any:
        reduced = super().reducer_override(kind)
        if reduced is NotImplemented or len(reduced) < 6:
            return reduced
        make, arguments, state, _, _, fill = reduced
        _whole_classes.add(kind)
        return make, arguments, (fill, state), None, None, _fill_class_once


class _SlowPickler(pickle._Pickler):
    """Python 3.12 and 3.13 limit the depth of the one in C, whatever the stack's size. This one is in Python."""

    def reducer_override(self, value: Any) -> Any:
        is_code = isinstance(value, type | FunctionType) and value is not pickle.loads
        return (pickle.loads, (dumps(value),)) if is_code else NotImplemented


def dumps(
    value: Any,
    set_aside: SetAside | None = None,
    on_object: Callable[[Any], None] | None = None,
    reductions: Mapping[int, tuple[Any, ...]] = {},
    pickler_class: Callable[..., Pickler] = Pickler,
) -> bytes:
    """Pickle any value. `set_aside` is pickle's `buffer_callback`, and is not used for a value that nests deeply.

    `on_object` is shown each part that is not one of Python's own numbers, strings and containers.
    """

    def dump(make_pickler: Any, buffer_callback: SetAside | None = None) -> bytes:
        pickler = make_pickler(buffer := io.BytesIO(), protocol=5, buffer_callback=buffer_callback)
        pickler.reductions, pickler.on_object = reductions, on_object
        try:
            pickler.dump(value)
        except pickle.PicklingError as error:
            raise error.__cause__ if isinstance(error.__cause__, RecursionError) else error from None
        return buffer.getvalue()

    with suppress(RecursionError):
        return dump(pickler_class, set_aside)
    with suppress(RecursionError):
        return on_a_deep_stack(dump, pickler_class)
    return on_a_deep_stack(dump, _SlowPickler)


def on_a_deep_stack(function: Callable[[Any], Made], value: Any) -> Made:
    from concurrent.futures import ThreadPoolExecutor

    limit, stack = sys.getrecursionlimit(), threading.stack_size(_DEEP_STACK_BYTES)
    sys.setrecursionlimit(_DEEP_RECURSION_LIMIT)
    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(function, value).result()
    finally:
        sys.setrecursionlimit(limit)
        threading.stack_size(stack)
