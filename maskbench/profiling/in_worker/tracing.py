"""Follow a Python call line by line: how often each runs, how large its containers are, and what it allocates."""

import sys
import threading
import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence, Sized
from contextlib import suppress
from functools import cache
from types import FrameType
from typing import Any, NamedTuple

from maskbench.contract import Args
from maskbench.profiling.in_worker.sampling import Place, is_profiled
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Probe

Tracer = Callable[[FrameType, str, Any], Any]
_RUNS_ALL_LOOKED_AT = 20_000  # of one line; after those, a few are


class _TooLong(BaseException):
    """Not an Exception, so that the user's own handlers let it through."""


class Runs(NamedTuple):
    counts: Counter[Place]
    is_in_threads: bool = False


def _traced(own_file: str, tracer_for: Callable[[str], Tracer], seen: Callable[[], Any]) -> Probe:
    """Return a probe that traces a call.

    `tracer_for` makes the function that follows one file's lines. Nothing is seen if that gives up.
    """
    tracers = cache(lambda file: tracer_for(file) if is_profiled(file, own_file) else None)

    def on_call(frame: FrameType, event: str, arg: Any) -> Tracer | None:
        return tracers(frame.f_code.co_filename)

    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        threading.settrace(on_call)
        sys.settrace(on_call)
        try:
            answer = function(*args)
        finally:
            sys.settrace(None)
            threading.settrace(None)
        return Outcome(answer=answer, seen=seen())

    def probe_that_may_give_up(function: Callable[..., Any], args: Args) -> Outcome:
        with suppress(_TooLong):
            return probe(function, args)
        return Outcome(answer=[None])

    return probe_that_may_give_up


def counting_runs(own_file: str, most: int) -> Probe:
    by_file: dict[str, dict[int, int]] = {}
    threads, left = set(), most

    def tracer_for(file: str) -> Tracer:
        counts = by_file[file] = defaultdict(int)

        def on_line(frame: FrameType, event: str, arg: Any) -> Tracer:
            nonlocal left
            if event == "line":
                counts[frame.f_lineno] += 1
                if (left := left - 1) < 0:
                    raise _TooLong
            else:
                threads.add(threading.get_ident())
            return on_line

        return on_line

    def seen() -> Runs | None:
        counts = Counter({(file, line): runs for file, each in by_file.items() for line, runs in each.items() if line})
        return Runs(counts, bool(threads - {threading.get_ident()})) if left >= 0 else None

    return _traced(own_file, tracer_for, seen)


def measuring_containers(own_file: str, names: Mapping[Place, Sequence[str]]) -> Probe:
    """Return a probe that sees, for each dotted name on each line, its type and the most items that it held."""
    largest: dict[tuple[Place, str], tuple[int, str]] = {}
    runs: Counter[Place] = Counter()

    def tracer_for(file: str) -> Tracer:
        def on_line(frame: FrameType, event: str, arg: Any) -> Tracer:
            if event == "line" and (place := (file, frame.f_lineno)) in names:
                runs[place] += 1
                for name in names[place] if runs[place] < _RUNS_ALL_LOOKED_AT or runs[place] % 64 == 0 else ():
                    if length := _length(value := _value_of(name, frame)):
                        largest[place, name] = max(largest.get((place, name), (0, "")), (length, type(value).__name__))
            return on_line

        return on_line

    return _traced(own_file, tracer_for, lambda: largest)


def _value_of(dotted: str, frame: FrameType) -> Any:
    first, *attributes = dotted.split(".")
    value = frame.f_locals.get(first, frame.f_globals.get(first))
    for attribute in attributes:
        value = getattr(value, "__dict__", {}).get(attribute)  # and so no property is run
    return value


def _length(value: Any) -> int:
    with suppress(Exception):
        return len(value) if isinstance(value, Sized) and not isinstance(value, type) else 0
    return 0


def measuring_allocation(own_file: str, most: int) -> Probe:
    """Return a probe that sees how far each line raised the peak of what Python and NumPy had allocated."""
    raised: Counter[Place] = Counter()
    last: Place | None = None
    peak, left = 0, most

    def charge() -> None:
        nonlocal peak
        if (now := tracemalloc.get_traced_memory()[1]) > peak and last:
            raised[last] += now - peak
        peak = now

    def tracer_for(file: str) -> Tracer:
        def on_event(frame: FrameType, event: str, arg: Any) -> Tracer:
            nonlocal last, left
            charge()
            caller = frame.f_back if event == "return" else frame
            if caller and caller.f_trace:
                last = caller.f_code.co_filename, caller.f_lineno
            if (left := left - 1) < 0:
                raise _TooLong
            return on_event

        return on_event

    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        tracemalloc.start()
        try:
            return _traced(own_file, tracer_for, lambda: raised)(function, args)
        finally:
            tracemalloc.stop()

    return probe
