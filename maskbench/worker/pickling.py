"""Send values and functions to a worker, closures and lambdas included."""

import functools
import inspect
import io
import marshal
import sys
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from maskbench.catalogue.blame import is_users_file

_CACHED = type(functools.cache(len))


def _with_empty_cache(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if type(value) is CodeType:  # cloudpickle would drop the file's name, which messages and the profiler need
            return marshal.loads, (marshal.dumps(value),)
        if type(value) is _CACHED:  # or it would be pickled as a name, which a worker may be unable to find
            return _with_empty_cache, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def dumps(value: Any) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()


def _users_module(function: Any) -> ModuleType | None:
    name = getattr(inspect.unwrap(getattr(function, "func", function)), "__module__", None)
    module = sys.modules.get(name or "")
    return module if is_users_file(getattr(module, "__file__", None) or "<string>") else None


def dumps_with_code(value: Any, *functions: Any) -> bytes:
    """The functions travel whole, with the globals that they use, since importing a script or a test would run it."""
    already = cloudpickle.list_registry_pickle_by_value()
    modules = {module for module in map(_users_module, functions) if module and module.__name__ not in already}
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return dumps(value)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
