"""Ways to watch one call."""

import os
import resource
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

_EMPTY_TURNS = 2000
_LEAST_SHARE = 0.25  # of a time, that is left when our own cost is taken off
_SCHEDULER_COUNTS = "/proc/thread-self/schedstat"


def _queued_nanoseconds() -> int:
    """Without a file object, which would take longer than many a call."""
    counts = os.open(_SCHEDULER_COUNTS, os.O_RDONLY)
    try:
        return int(os.read(counts, 96).split()[1])
    finally:
        os.close(counts)


def _sleeps_and_queued() -> tuple[int, float]:
    queued = 0.0
    with suppress(OSError):  # Linux only
        queued = _queued_nanoseconds() / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw, queued


def timed(function: Callable[..., Any], args: Args) -> Outcome:
    (sleeps, queued), own_cpu, cpu = _sleeps_and_queued(), thread_time(), process_time()
    start = perf_counter()
    answer = function(*args)
    wall = perf_counter() - start
    cpu, own_cpu, (sleeps_now, queued_now) = process_time() - cpu, thread_time() - own_cpu, _sleeps_and_queued()
    outcome = clocked(wall, cpu, own_cpu, sleeps_now - sleeps, queued_now - queued)
    outcome.answer = answer
    return outcome


def timed_lightly(function: Callable[..., Any], args: Args) -> Outcome:
    """For a call so short that asking the system for CPU time would slow it, and that is seldom interrupted."""
    start = perf_counter()
    answer = function(*args)
    seconds = perf_counter() - start
    seconds = max(seconds - _clock_seconds(), seconds * _LEAST_SHARE)
    return Outcome(answer=answer, seconds=seconds, cpu_seconds=seconds)


def warm_up_the_stopwatch() -> None:
    """Run our own timing code often enough for Python to specialise it, so that no first call is charged for it."""
    for _ in range(20):
        timed_lightly(int, ())


@cache
def _clock_seconds() -> float:
    return min(-perf_counter() + perf_counter() for _ in range(200))


def repeated(count: int) -> Probe:
    """The time is for one of the calls, without the loop's own cost."""

    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        outcome = timed(call_often, (function, args, count))
        outcome.seconds, outcome.cpu_seconds = (
            max(total / count - _loop_seconds(), total / count * _LEAST_SHARE)
            for total in (outcome.seconds, outcome.cpu_seconds)
        )
        return outcome

    return probe


def call_often(function: Callable[..., Any], args: Args, count: int) -> Any:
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
    def seconds() -> float:
        start = perf_counter()
        for _ in repeat(None, _EMPTY_TURNS):
            pass
        return perf_counter() - start

    return min(seconds() for _ in range(5)) / _EMPTY_TURNS


def checked(function: Callable[..., Any], args: Args) -> Outcome:
    """A runner knows by this probe that it should look for broken rules as well."""
    return timed(function, args)


def with_memory(function: Callable[..., Any], args: Args) -> Outcome:
    """A fork maps the libraries' code again as it runs it, which is not memory that the call takes."""
    before, mapped, faults = reset_peak(), mapped_bytes(), _page_faults()
    outcome = timed(function, args)
    outcome.page_faults = _page_faults() - faults
    outcome.memory = max(0, peak() - before - max(0, mapped_bytes() - mapped))
    return outcome


def _page_faults() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt


def outcome_of_error(error: BaseException) -> Outcome:
    if isinstance(error, OutOfRange) or type(error).__name__ == "OutOfRange":  # or that of another commit
        return Outcome("out_of_range", message=str(error))
    if isinstance(error, MemoryError):
        return Outcome("memory", message="it ran out of memory")
    frames = traceback.extract_tb(error.__traceback__, limit=-200)
    own = traceback.StackSummary.from_list([f for f in frames if is_users_file(f.filename)])
    lines = [*own.format()[-6:], *traceback.format_exception_only(error)]
    return Outcome("crash", message="".join(line[:1000] for line in lines).rstrip(), place=place_of_error(error))
