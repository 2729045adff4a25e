"""Count a Python search's calls and distinct states, through the profiler."""

import inspect
import operator
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable
from time import process_time
from types import CodeType, FrameType
from typing import Any

from maskbench.contract import Args
from maskbench.protocol.outcome import Outcome, Work
from maskbench.protocol.requests import Probe

_LONGEST_STATE = 40  # a longer list is taken for a memo or for the input

State = tuple[CodeType, tuple[tuple[str, Hashable], ...]]


class _Enough(BaseException):
    """Not an Exception, so that the search's own handlers let it through."""


def _position(value: Any) -> Hashable:
    """Return the value if it can describe a position, and None for memos, tables and functions."""
    if isinstance(value, int | float | str | frozenset):
        return value
    short = isinstance(value, list | tuple | set | bytearray) and len(value) <= _LONGEST_STATE
    if short and all(isinstance(item, int | str) for item in value):
        return frozenset(value) if isinstance(value, set) else tuple(value)
    return None


def _state(frame: FrameType) -> State:
    """Return the arguments and all else that the function can see.

    A position may live in a closure, on self or globally.
    """
    seen = dict(frame.f_locals)
    seen.update({f"self.{name}": value for name, value in getattr(seen.get("self"), "__dict__", {}).items()})
    seen.update({f"global {name}": frame.f_globals.get(name) for name in frame.f_code.co_names})
    positions = ((name, _position(value)) for name, value in seen.items())
    return frame.f_code, tuple(pair for pair in positions if pair[1] is not None)


def _objects_given_to(frame: FrameType) -> list[Any]:
    given = map(frame.f_locals.get, frame.f_code.co_varnames[: frame.f_code.co_argcount])
    return [value for value in given if _position(value) is None]


class _Watcher:
    def __init__(self, filename: str, most_calls: int) -> None:
        self.filename, self.left = filename, most_calls
        self.calls: Counter[State] = Counter()
        self.expansions: Counter[State] = Counter()
        self.recursive: set[CodeType] = set()
        self.stack: list[State] = []
        self.counted: list[bool] = []
        self.results: dict[State, Hashable] = {}
        self.objects: dict[State, list[Any]] = {}  # the arguments that a state leaves out, at its first call
        self.unsteady: set[CodeType] = set()

    def __call__(self, frame: FrameType, event: str, arg: Any) -> None:
        code = frame.f_code
        if code.co_filename != self.filename or code.co_flags & inspect.CO_GENERATOR or code.co_name.endswith("comp>"):
            return
        if event == "return" and self.stack:
            state, result = self.stack.pop(), _position(arg)
            if self.results.setdefault(state, result) != result or result is None:
                self.unsteady.add(code)
            self.counted.pop()
        elif event == "call":
            self.left -= 1
            if self.left < 0:
                raise _Enough
            state = _state(frame)
            self.calls[state] += 1
            objects = _objects_given_to(frame)
            if not all(map(operator.is_, objects, self.objects.setdefault(state, objects))):
                self.unsteady.add(code)
            depth = next((d for d in reversed(range(len(self.stack))) if self.stack[d][0] is code), None)
            if depth is not None:
                self.recursive.add(code)
                self.expansions[self.stack[depth]] += not self.counted[depth]
                self.counted[depth] = True
            self.stack.append(state)
            self.counted.append(False)

    def work(self, others: Container[str]) -> Work:
        """Return the work of the function that was called most, among the recursive ones and those in `others`."""
        calls: Counter[CodeType] = Counter()
        for (code, _), count in self.calls.items():
            calls[code] += count * (code in self.recursive or code.co_name in others)
        searches = list(+calls)
        if not searches:
            return Work(finished=self.left >= 0)
        search = max(searches, key=calls.__getitem__)
        states = [state for state in self.calls if state[0] is search]
        expanded = [self.expansions[state] for state in states if self.expansions[state]]
        values: dict[str, set[Hashable]] = defaultdict(set)
        for _, pairs in states:
            for name, value in pairs:
                values[name].add(value)
        distinct = {name: len(values[name]) for name in search.co_varnames[: search.co_argcount] if name in values}
        counts = calls[search], len(states), sum(expanded), len(expanded)
        return Work(*counts, distinct, self.left >= 0, search.co_name, search not in self.unsteady)


def counting(filename: str, most_calls: int, others: Container[str] = ()) -> Probe:
    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        watcher, answer, start = _Watcher(filename, most_calls), None, process_time()
        usual = threading.getprofile()
        threading.setprofile(watcher)  # some programs recurse in a thread with a larger stack
        sys.setprofile(watcher)
        try:
            answer = function(*args)
        except _Enough:
            pass
        finally:
            sys.setprofile(None)
            threading.setprofile(usual)
        return Outcome(answer=answer, cpu_seconds=process_time() - start, work=watcher.work(others))

    return probe
