"""Find a memo that was filled before its function was passed in. Every timed call would start with it full."""

import functools
import inspect
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import CodeType
from typing import Any

from maskbench.system.blame import is_users_file

_MOST_OBJECTS = 2000  # which bounds the walk; a memo lies within a few steps of its function
_MOST_BASE_CASES = 8  # a memo is often written with its first few answers in it


def filled_containers(function: Any) -> dict[str, Any]:
    """Return by name the dicts, sets and lists that the function reaches and that hold more than base cases."""
    found, seen, waiting = {}, dict[int, Any](), deque([("", function)])
    while waiting and len(seen) < _MOST_OBJECTS:
        name, value = waiting.popleft()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, dict | set | list) and not _holds_only_base_cases(value):
            found[name] = value
        waiting.extend(_parts_of(name, value))
    return found


def memos_among(containers: dict[str, Any], calls: list[Callable[[], object]]) -> list[str]:
    """Return the names of the containers that act as memos.

    A memo changes on a new input, and not on that input again. A log changes each time.
    """
    memos: set[str] = set()
    for call in calls:
        states = [_states(containers)]
        for _ in range(2):
            with suppress(Exception):  # the input may be of a size that the function was never meant for
                call()
            states.append(_states(containers))
            if states[-1] == states[0]:
                break
        memos |= {name for name in containers if states[0][name] != states[1][name] == states[-1][name]}
    return sorted(memos)


def _states(containers: dict[str, Any]) -> dict[str, tuple[int, int]]:
    """Return each container's length and its count of empty entries, since a dense memo keeps its length."""
    return {
        name: (len(value), sum(item is value[-1] for item in value) if isinstance(value, list) else 0)
        for name, value in containers.items()
    }


def _holds_only_base_cases(container: Any) -> bool:
    def is_tiny(key: Any) -> bool:
        if isinstance(key, tuple | frozenset):
            return len(key) <= 2 and all(map(is_tiny, key))
        return (isinstance(key, int) and -1 <= key <= 3) or (isinstance(key, str) and len(key) <= 1)

    if isinstance(container, list):
        return len(container) <= _MOST_BASE_CASES or len(set(map(id, container))) <= 3
    return len(container) <= _MOST_BASE_CASES and all(map(is_tiny, container))


def _parts_of(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Yield the named values that the user's code can reach in one step from this one."""
    if inspect.ismethod(value):
        yield from (("self", value.__self__), (name, value.__func__))
    elif isinstance(value, functools.partial):
        yield from [
            (name, value.func),
            *value.keywords.items(),
            *(("an argument of the partial", a) for a in value.args),
        ]
    elif inspect.isfunction(value):
        if is_users_file(value.__code__.co_filename) or hasattr(value, "__wrapped__"):
            yield from _variables_of(value)
    elif isinstance(value, staticmethod | classmethod) or hasattr(type(value), "cache_info"):
        yield name, getattr(value, "__wrapped__", None)
    elif _is_users_class(value if isinstance(value, type) else type(value)):
        owner = value.__name__ if isinstance(value, type) else name or "self"
        yield from ((f"{owner}.{key}", item) for key, item in getattr(value, "__dict__", {}).items() if key[:2] != "__")
        yield from (("", each) for each in (*type(value).__mro__, getattr(type(value), "__call__", None)))  # noqa: B004


def _is_users_class(kind: type) -> bool:
    try:
        return kind.__module__ == "__main__" or is_users_file(inspect.getfile(kind))
    except (TypeError, OSError):
        return kind.__module__ != "builtins"  # it was copied here, and its module was not


def _variables_of(function: Any) -> Iterator[tuple[str, Any]]:
    """Yield a function's globals, closure, defaults and attributes, each with its name."""
    code = function.__code__
    yield from ((name, function.__globals__[name]) for name in _names_in(code) if name in function.__globals__)
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it is empty
            yield name, cell.cell_contents
    yield from zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False)
    yield from (function.__kwdefaults__ or {}).items()
    yield from ((f"{function.__name__}.{name}", item) for name, item in vars(function).items())


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    yield from (name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names_in(inner))
