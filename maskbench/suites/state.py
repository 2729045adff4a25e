"""The state that a benchmark works on: what a call changed in it, and new copies of it for further calls."""

import inspect
import pickle
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, cast

from maskbench.comparing import Rules, tally_of
from maskbench.suites.streams import Written, newly_written, streams_in
from maskbench.system.blame import definition_of
from maskbench.transport.pickling import dumps

Call = Callable[[], Any]


def is_in_the_suite(function: Any, suite: Path) -> bool:
    return inspect.isfunction(function) and definition_of(function)[0].is_relative_to(suite)


def plain_function(benchmark: Any) -> Any:
    return inspect.unwrap(getattr(benchmark, "__func__", benchmark))


def _is_data(value: Any) -> bool:
    return not (isinstance(value, ModuleType | type) or inspect.isroutine(value))


def _globals_named_by(function: FunctionType) -> dict[str, Any]:
    named = {name: function.__globals__[name] for name in function.__code__.co_names if name in function.__globals__}
    return {name: value for name, value in named.items() if _is_data(value)}


def state_of(call: "partial[Any]", suite: Path) -> dict[str, Any]:
    """Return a call's arguments and its `self`. A function of the suite's adds the variables that it names."""
    state = {f"argument {number}": each for number, each in enumerate(call.args, 1)} | call.keywords
    owner, function = getattr(call.func, "__self__", None), plain_function(call.func)
    if not is_in_the_suite(function, suite):
        return state | ({"self": owner} if _is_data(owner) else {})
    state |= {f"self.{name}": each for name, each in getattr(owner, "__dict__", {}).items()}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            state |= {name: cell.cell_contents} if _is_data(cell.cell_contents) else {}
    return state | _globals_named_by(function)


def copier_of(call: "partial[Any]", suite: Path) -> Callable[[], Call]:
    """Return a function that gives the call again, on a new copy of the state as it is now."""
    function = plain_function(call.func)
    has_globals = is_in_the_suite(function, suite)
    pickled = dumps((call, _globals_named_by(function) if has_globals else {}))

    def copy() -> Call:
        again, variables = pickle.loads(pickled)
        if has_globals:
            function.__globals__.update(variables)
        return cast(Call, again)

    return copy


class Changes(NamedTuple):
    """What a call did to a benchmark's state."""

    parts: dict[str, Any]  # that are new or have changed, by name
    has_overwritten: bool  # a part that was there before
    written: dict[str, Written]  # to its streams in memory


def watch_state(call: "partial[Any]", suite: Path) -> Callable[[], Changes]:
    """Note the state of a call that is about to be made. Return a function that says what has changed since."""
    state = state_of(call, suite)
    pickles, streams = _pickled_parts(state), streams_in(state)

    def changes() -> Changes:
        now = state_of(call, suite)
        parts = _changed_parts(pickles, now)
        return Changes(parts, bool(parts.keys() & pickles.keys()), newly_written(streams, now))

    return changes


def _pickled_parts(state: Mapping[str, Any]) -> dict[str, bytes | None]:
    """Return a pickle of each part of a benchmark's state, or None for one that has none."""
    parts = dict.fromkeys(state)
    for name, value in state.items():
        with suppress(Exception):
            parts[name] = dumps(value)
    return parts


def _changed_parts(before: Mapping[str, bytes | None], state: Mapping[str, Any]) -> dict[str, Any]:
    """Return the parts of the state that are new or have changed. What an object caches on itself is no change."""
    changed = {}
    for name, now in _pickled_parts(state).items():
        earlier = before.get(name)
        if now is not None and now != earlier and (earlier is None or _differ(now, earlier)):
            changed[name] = state[name]
    return changed


def _differ(first: bytes, second: bytes) -> bool:
    with suppress(Exception):
        tally = tally_of(pickle.loads(first), pickle.loads(second), Rules(0.0, is_strict=True, are_arguments=True))
        return bool(tally.difference() or tally.private - tally.cached)
    return True
