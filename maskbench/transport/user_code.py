"""Send a user's function to a worker, so that it runs there as it does in the caller's process.

Each module is one thing in the worker. One that can be imported is imported, and given the state that it has here. The
calling script or test cannot be, since that would run it, so its functions and classes travel as copies.
"""

import functools
import importlib
import io
import pickle
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from multiprocessing.reduction import ForkingPickler
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from maskbench.comparing import markers
from maskbench.system.blame import is_users_file
from maskbench.transport.arrivals import note_arrivals
from maskbench.transport.module_states import ModuleState, restore, state_of_module, variables_of
from maskbench.transport.pickling import Pickler, dumps
from maskbench.transport.settings import Setting

_SCALARS = {bool, int, float, complex, str, bytes, type(None)}
_MOST_PLAIN_ITEMS = 1000  # of a global that is sent in case it is wanted
_LOOKS_UP_NAMES = {"eval", "exec", "globals", "evaluate", "sql"}  # the last two are numexpr's and DuckDB's


def loader_of(make: Callable[[], Any], settings: list[Setting]) -> bytes:
    """Return a pickle of a function that does what `make` does, and then applies the settings."""
    calling = {str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(None)}
    try:
        return _loader_of(make, settings, _UsersModules(calling))
    except Exception:  # a test's global, such as a lock, cannot be copied, but importing the test makes a new one
        return _loader_of(make, settings, _UsersModules(set()))


def _loader_of(make: Callable[[], Any], settings: list[Setting], modules: "_UsersModules") -> bytes:
    markers.look_again(frozenset(modules.scripts))
    with _copying(modules.scripts):
        pickled = dumps(make, pickler_class=functools.partial(_CodePickler, modules))
        states = [state_of_module(module) for module in modules.used.values()]
    return pickle.dumps(functools.partial(_load, modules.files, states, pickled, dumps(settings)))


class _UsersModules:
    """The user's modules in the caller's process. Those that are `calling` cannot be imported without being run."""

    def __init__(self, calling: set[str]) -> None:
        self.files = _users_files()
        running = tuple(f"{name}." for name in calling & self.files.keys())  # importing a module imports its package
        self.scripts = {"__main__", *(name for name in self.files if f"{name}.".startswith(running))}
        self.importable = {name: sys.modules[name] for name in self.files if name not in self.scripts}
        self.used: dict[str, ModuleType] = {}  # those that the pickled code can reach
        self.variables = {
            id(value): (module_name, name)
            for module_name, module in reversed(self.importable.items())
            for name, value in variables_of(module)
            if _is_known_by_identity(value)
        }

    def note_used(self, name: Any) -> None:
        """Note a module if it is one of the user's, and then those that it imports from."""
        waiting = [name]
        while waiting:
            if isinstance(name := waiting.pop(), str) and name in self.importable and name not in self.used:
                self.used[name] = self.importable[name]
                waiting += map(_home_of, vars(self.used[name]).copy().values())


def _home_of(value: Any) -> Any:
    """Return the name of a module, or of the one that defines a function, a class or an object's class."""
    if isinstance(value, ModuleType):
        return vars(value).get("__name__")
    return getattr(value if isinstance(value, type | FunctionType) else type(value), "__module__", None)


class _CodePickler(Pickler):
    """Pickles whatever belongs to an importable module by its name there."""

    def __init__(self, modules: _UsersModules, file: io.BytesIO, **options: Any) -> None:
        self._modules = modules
        super().__init__(file, **options)

    def persistent_id(self, value: Any) -> tuple[str, str] | None:
        if place := self._modules.variables.get(id(value)):
            self._modules.note_used(place[0])
        return place

    def reducer_override(self, value: Any) -> Any:
        self._modules.note_used(_home_of(value))
        if callable(value) and getattr(value, "__module__", None) in self._modules.importable and _is_named(value):
            self._modules.note_used(value.__module__)
            return _named, (value.__module__, value.__qualname__)
        reduced = super().reducer_override(value)
        if not isinstance(value, FunctionType) or reduced is NotImplemented:
            return reduced
        make, (code, _, *rest), (attributes, slots), *others = reduced
        home = value.__globals__.get("__name__")
        if home in self._modules.importable and vars(self._modules.importable[home]) is value.__globals__:
            self._modules.note_used(home)
            return make, (code, _GlobalsOf(home), *rest), (attributes, {**slots, "__globals__": {}}), *others
        slots["__globals__"].update(_globals_read_by_name(value))
        return reduced


class _GlobalsOf:
    """Arrives as the very dict of an imported module, for a closure or a lambda that was made in that module."""

    def __init__(self, module: str) -> None:
        self.module = module

    def __reduce__(self) -> Any:
        return _named, (self.module, "__dict__")


class _CodeUnpickler(pickle.Unpickler):
    def persistent_load(self, place: Any) -> Any:
        return _named(*place)


def _named(module: str, path: str) -> Any:
    return functools.reduce(getattr, path.split("."), importlib.import_module(module))


def _is_known_by_identity(value: Any) -> bool:
    """Return whether a copy of this value would not do. A function or a class is found by its own name instead."""
    hash_method: object = type(value).__hash__
    has_a_name = callable(value) and hasattr(value, "__name__")
    return value is not None and hash_method in (None, object.__hash__) and not has_a_name


def _is_named(value: Any) -> bool:
    """Return whether a function or a class is found under its own name, in a module that is loaded."""
    with suppress(AttributeError, KeyError):
        return functools.reduce(getattr, value.__qualname__.split("."), sys.modules[value.__module__]) is value
    return False


def _globals_read_by_name(function: FunctionType) -> dict[str, Any]:
    """Return the globals that a copied function may look up by a string, as `df.query("x > @LIMIT")` does.

    Small plain values always go. Any other may be huge, and goes only if the function's own text shows it to be wanted.
    """
    codes = list(_with_inner_codes(function.__code__))
    text = " ".join(each for code in codes for each in code.co_consts if isinstance(each, str))
    takes_any_word = any(_LOOKS_UP_NAMES.intersection(code.co_names) for code in codes)
    wanted = set(re.findall(r"(\w+)" if takes_any_word else r"@(\w+)", text))
    return {
        name: value
        for name, value in function.__globals__.items()
        if name in wanted or (not name.startswith("_") and _is_small_and_plain(value))
    }


def _with_inner_codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in (each for each in code.co_consts if isinstance(each, CodeType)):
        yield from _with_inner_codes(inner)


def _is_small_and_plain(value: Any) -> bool:
    if type(value) in (list, tuple, set, frozenset, str, bytes):
        return len(value) <= _MOST_PLAIN_ITEMS and set(map(type, value)) <= _SCALARS
    return type(value) in _SCALARS


@contextmanager
def _copying(scripts: set[str]) -> Iterator[None]:
    """Have cloudpickle copy the functions and classes of these modules, as it does those of `__main__`."""
    added = [sys.modules[name] for name in scripts - {"__main__"} - cloudpickle.list_registry_pickle_by_value()]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)


def _users_files() -> dict[str, str]:
    files = (
        (name, vars(module).get("__file__"))
        for name, module in sys.modules.copy().items()
        if hasattr(module, "__dict__")
    )
    return {
        name: file
        for name, file in files
        if isinstance(file, str) and sys.modules[name] is not sys.modules["__main__"] and is_users_file(file)
    }


class _FileFinder:
    """Finds the user's modules where their own process found them, which may not be on its path any more."""

    def __init__(self, files: dict[str, str]) -> None:
        self.files = files

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return spec_from_file_location(name, self.files[name]) if name in self.files else None


def _load(files: dict[str, str], states: list[ModuleState], pickled: bytes, settings: bytes) -> Any:
    if not any(isinstance(finder, _FileFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _FileFinder(files))
    _let_pools_send_copies()
    for state in states:
        restore(state)
    make = (unpickler := _CodeUnpickler(io.BytesIO(pickled))).load()
    copies: Iterable[Any] = unpickler.memo.copy().values()
    note_arrivals(each for each in copies if not (type(each) is dict and "__name__" in each))  # which are globals
    for apply in pickle.loads(settings):  # after the imports, since the caller may have undone what those set
        apply()
    return make()


def _let_pools_send_copies() -> None:
    """Have process pools send a copied function or class whole, since it has no name to be found by."""

    def reducer_override(pickler: Any, value: Any) -> Any:
        if isinstance(value, type | FunctionType) and not _is_named(value):
            return _from_a_pool, (_dumps_once(value),)
        return NotImplemented

    ForkingPickler.reducer_override = reducer_override  # type: ignore[method-assign]


_dumps_once = functools.cache(dumps)


@functools.cache
def _from_a_pool(pickled: bytes) -> Any:
    _let_pools_send_copies()  # for what it sends back
    return pickle.loads(pickled)
