"""Collect the numbers in the user's code that one call runs: its constants, and those that it reads by name."""

import dis
import inspect
import linecache
import math
import numbers
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from maskbench.contract import Args
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Probe
from maskbench.system.blame import is_users_file
from maskbench.worker.probes import timed_and_traced

_MOST_ITEMS, _MOST_DEPTH = 16, 2  # enough for a table of thresholds; a larger one is data
_LARGEST = 2**128


def finding_numbers(own_file: str) -> Probe:
    """Return a probe whose outcome has seen a list of pairs: the text of a line, and a number that it uses."""

    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        found: dict[CodeType, list[tuple[str, float]]] = {}

        def on_call(frame: FrameType, event: str, arg: Any) -> None:
            if (code := frame.f_code) not in found:
                is_own = code.co_filename == own_file or is_users_file(code.co_filename)
                found[code] = list(_numbers_of(frame)) if is_own else []

        outcome = timed_and_traced(function, args, on_call)
        outcome.seen = [pair for pairs in found.values() for pair in pairs]
        return outcome

    return probe


def _numbers_of(frame: FrameType) -> Iterator[tuple[str, float]]:
    """Yield the numbers that the frame's code loads. It has just been entered, so its locals are its parameters."""
    code, value = frame.f_code, None
    for instruction in dis.get_instructions(code):
        name, depth = instruction.argval, _MOST_DEPTH
        if instruction.opcode in dis.hasconst or instruction.opname == "LOAD_SMALL_INT":
            value = instruction.argval
        elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            value = inspect.getattr_static(value, name, None)
        elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            value = frame.f_globals.get(name)
        elif instruction.opname.startswith(("LOAD_FAST", "LOAD_DEREF")):
            name = name[-1] if isinstance(name, tuple) else name
            value, depth = frame.f_locals.get(name), _MOST_DEPTH * (name in code.co_freevars)
        else:
            continue
        line = linecache.getline(code.co_filename, (instruction.positions and instruction.positions.lineno) or 0)
        yield from ((line.strip(), number) for number in _numbers_in(value, depth))


def _numbers_in(value: Any, depth: int) -> Iterator[float]:
    if issubclass(type(value), numbers.Number) and type(value) is not bool:
        with suppress(TypeError, ValueError, OverflowError):
            if abs(value) < _LARGEST and math.isfinite(value):
                yield int(value) if value == int(value) else float(value)
    elif depth and type(value) in (tuple, list, frozenset, set, dict) and len(value) <= _MOST_ITEMS:
        for item in value.items() if type(value) is dict else value:
            yield from _numbers_in(item, depth - 1)
