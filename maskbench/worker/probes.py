"""The probes: each makes one call of a function, watches it in some way, and returns an Outcome."""

import os
import resource
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import repeat
from time import perf_counter, process_time, thread_time
from typing import Any

from maskbench.contract import Args
from maskbench.contract.resources import OutOfRange
from maskbench.protocol.outcome import Outcome, clocked
from maskbench.protocol.requests import Probe
from maskbench.system.blame import is_users_file, place_of_error
from maskbench.system.pages import mapped_bytes
from maskbench.worker.peak_memory import peak, reset_peak

_EMPTY_TURNS = 2000  # enough that reading the clock is under 1% of an empty loop's time
_LEAST_SHARE = 0.25  # of a time, that is left when our own cost is taken off
_PAGE_FAULT_SECONDS = 5e-6  # the most that a small page takes in a virtual machine; a large one shows as system time
_SCHEDULER_COUNTS = "/proc/thread-self/schedstat"


def _queued_nanoseconds() -> int:
    """Return how long this thread has waited for a core. A file object would take longer than many a call."""
    counts = os.open(_SCHEDULER_COUNTS, os.O_RDONLY)
    try:
        return int(os.read(counts, 96).split()[1])
    finally:
        os.close(counts)


def _sleeps_and_queued() -> tuple[int, float]:
    """Return how often this process has slept, and the seconds that this thread has waited for a core."""
    queued = 0.0
    with suppress(OSError):  # Linux only
        queued = _queued_nanoseconds() / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw, queued


def timed(function: Callable[..., Any], args: Args) -> Outcome:
    """Time one call by the wall clock and the CPU clocks, and note whether it waited or used other threads."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    (sleeps, queued), own_cpu, cpu = _sleeps_and_queued(), thread_time(), process_time()
    start = perf_counter()
    answer = function(*args)
    wall = perf_counter() - start
    cpu, own_cpu, (sleeps_now, queued_now) = process_time() - cpu, thread_time() - own_cpu, _sleeps_and_queued()
    outcome = clocked(wall, cpu, own_cpu, sleeps_now - sleeps, queued_now - queued)
    outcome.answer, now = answer, resource.getrusage(resource.RUSAGE_SELF)
    if faults := now.ru_minflt - usage.ru_minflt:
        outcome.paging_seconds = max(faults * _PAGE_FAULT_SECONDS, now.ru_stime - usage.ru_stime)
    return outcome


def timed_and_traced(function: Callable[..., Any], args: Args, on_call: Callable[..., Any]) -> Outcome:
    """Time one call while Python traces it, and none of our own code round it."""

    def traced(*args: Any) -> Any:
        sys.settrace(on_call)
        try:
            return function(*args)
        finally:
            sys.settrace(None)

    return timed(traced, args)


def timed_lightly(function: Callable[..., Any], args: Args) -> Outcome:
    """Time one call by the wall clock alone. It is for a call so short that reading CPU time would slow it."""
    start = perf_counter()
    answer = function(*args)
    seconds = perf_counter() - start
    seconds = max(seconds - _clock_seconds(), seconds * _LEAST_SHARE)
    return Outcome(answer=answer, seconds=seconds, cpu_seconds=seconds, is_by_wall_alone=True)


def warm_up_the_stopwatch() -> None:
    """Run our own timing code often enough for Python to specialise it, so that no first call is charged for it."""
    for _ in range(20):
        timed_lightly(int, ())


@cache
def _clock_seconds() -> float:
    """Return the least time between two readings of the clock, which is the cost of reading it."""
    return min(-perf_counter() + perf_counter() for _ in range(200))


def repeated(count: int) -> Probe:
    """Return a probe that calls the function `count` times. Its time is for one call, less the loop's own cost."""

    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        outcome = timed(call_often, (function, args, count))
        outcome.seconds, outcome.cpu_seconds = (
            max(total / count - _loop_seconds(), total / count * _LEAST_SHARE)
            for total in (outcome.seconds, outcome.cpu_seconds)
        )
        return outcome

    return probe


def call_often(function: Callable[..., Any], args: Args, count: int) -> Any:
    """Call the function `count` times on the same arguments, and return its last answer."""
    # A call with * costs more than one that is written out, and would hide the difference between short ones.
    if len(args) == 1:
        [only] = args
        for _ in repeat(None, count - 1):
            function(only)
    elif len(args) == 2:
        first, second = args
        for _ in repeat(None, count - 1):
            function(first, second)
    else:
        for _ in repeat(None, count - 1):
            function(*args)
    return function(*args)


@cache
def _loop_seconds() -> float:
    """Return the cost of one turn of an empty loop."""

    def seconds() -> float:
        start = perf_counter()
        for _ in repeat(None, _EMPTY_TURNS):
            pass
        return perf_counter() - start

    return min(seconds() for _ in range(5)) / _EMPTY_TURNS


def checked(function: Callable[..., Any], args: Args) -> Outcome:
    """Time one call. A runner that is given this probe also looks for broken rules of purity."""
    return timed(function, args)


def with_memory(function: Callable[..., Any], args: Args) -> Outcome:
    """Time one call, and measure how far it raises the peak of memory.

    Libraries' code that a new fork maps again is not counted.
    """
    before, mapped = reset_peak(), mapped_bytes()
    outcome = timed(function, args)
    outcome.memory = max(0, peak() - before - max(0, mapped_bytes() - mapped))
    return outcome


def outcome_of_error(error: BaseException) -> Outcome:
    """Turn an exception into a refusal, a lack of memory, or a crash that shows the user's own lines."""
    if isinstance(error, OutOfRange) or type(error).__name__ == "OutOfRange":  # or that of another commit
        return Outcome("out_of_range", message=str(error))
    if isinstance(error, MemoryError):
        return Outcome("memory", message="it ran out of memory")
    frames = traceback.extract_tb(error.__traceback__, limit=-200)
    own = traceback.StackSummary.from_list([f for f in frames if is_users_file(f.filename)])
    lines = [*own.format()[-6:], *traceback.format_exception_only(error)]
    return Outcome("crash", message="".join(line[:1000] for line in lines).rstrip(), place=place_of_error(error))
