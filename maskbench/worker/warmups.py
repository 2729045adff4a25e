"""Notice the imports and the compiling that a call does, and do them once in the worker that its forks come from."""

import importlib
import sys
from contextlib import suppress
from functools import cache
from importlib.machinery import SourceFileLoader
from typing import Any

from maskbench.protocol.outcome import Warmup
from maskbench.system.blame import is_users_file


class _Seen:
    """What has been imported and compiled so far, in this process and those that it was forked from."""

    modules: set[str] = set()  # noqa: RUF012
    module_count = 0
    compilers: set[str] = set()  # noqa: RUF012 (those that are listened to)
    has_compiled = False
    lazy_depth: int | None = None
    has_new_depth = False


def lazy_depth() -> int | None:
    """Return how deep in an answer a lazy part has been found, or None if none has."""
    return _Seen.lazy_depth


def note_lazy_depth(depth: int) -> None:
    if _Seen.lazy_depth is None or depth > _Seen.lazy_depth:
        _Seen.lazy_depth, _Seen.has_new_depth = depth, True


def take_new() -> Warmup | None:
    """Return what has been imported, compiled or found lazy since this was last called, or None if nothing has."""
    imports = _new_imports()
    unheard = [name for name in _LISTENERS if name in sys.modules and name not in _Seen.compilers]
    for name in unheard:
        _Seen.compilers.add(name)
        _LISTENERS[name]()
    has_compiled = _Seen.has_compiled or bool(unheard)
    is_new = imports or has_compiled or _Seen.has_new_depth
    _Seen.has_compiled = _Seen.has_new_depth = False
    return Warmup(imports, has_compiled, _Seen.lazy_depth) if is_new else None


def _new_imports() -> tuple[tuple[str, str], ...]:
    if len(sys.modules) == _Seen.module_count:
        return ()
    new = {name: module for name, module in sys.modules.copy().items() if name not in _Seen.modules}
    _Seen.modules.update(new)
    _Seen.module_count = len(sys.modules)
    specs = ((name, getattr(module, "__dict__", {}).get("__spec__")) for name, module in new.items())
    return tuple((name, spec.origin or "") for name, spec in specs if spec)


def uses_numba() -> bool:
    return "numba" in sys.modules


def _listen_to_numba() -> None:
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            _Seen.has_compiled = True

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compiler_lock", Listener())  # which loading from its cache takes too


def _listen_to_jax() -> None:
    def on_event(name: str, *_: Any, **__: Any) -> None:
        _Seen.has_compiled |= name.startswith("/jax/core/compile/")

    importlib.import_module("jax.monitoring").register_event_duration_secs_listener(on_event)


_LISTENERS = {"numba": _listen_to_numba, "jax": _listen_to_jax}


def repeat_warmup(warmup: Warmup, charges_users_modules: bool) -> None:
    """Import here the modules that a call imported.

    A solution is charged for its own modules' top level, so those are only compiled.
    """
    for name, file in warmup.imports:
        _Seen.modules.add(name)
        with suppress(Exception):  # it fails again in the call, at the user's own line
            if not (charges_users_modules and (not file or (file.startswith("/") and is_users_file(file)))):
                importlib.import_module(name)
            elif file.endswith(".py"):
                SourceFileLoader(name, file).get_code(name)
    if warmup.lazy_depth is not None:
        note_lazy_depth(warmup.lazy_depth)


def keep_compiled_modules() -> None:
    """Keep each module's bytecode in memory, since nothing is written to the user's folder."""
    SourceFileLoader.get_code = cache(SourceFileLoader.get_code)  # type: ignore[method-assign]
