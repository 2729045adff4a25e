"""Ways to watch one call."""

import traceback
from collections.abc import Callable
from time import perf_counter, process_time
from typing import Any

from maskbench.catalogue.blame import is_users_file, place_of_error
from maskbench.contract import Args
from maskbench.contract.resources import OutOfRange
from maskbench.worker.outcome import Outcome
from maskbench.worker.peak_memory import peak, reset_peak

Probe = Callable[[Callable[..., Any], Args], Outcome]
# Calls an entrant on what calls.input_for made, from fresh state if asked, under this probe.
Runner = Callable[[Any, bool, Probe], Outcome]


def timed(function: Callable[..., Any], args: Args) -> Outcome:
    start = perf_counter()
    answer = function(*args)
    seconds = perf_counter() - start
    return Outcome(answer=answer, seconds=seconds)


def with_cpu_time(function: Callable[..., Any], args: Args) -> Outcome:
    start = process_time()
    outcome = timed(function, args)
    outcome.cpu_seconds = process_time() - start
    return outcome


def checked(function: Callable[..., Any], args: Args) -> Outcome:
    """A runner knows by this probe that it should look for broken rules as well."""
    return with_cpu_time(function, args)


def with_memory(function: Callable[..., Any], args: Args) -> Outcome:
    before = reset_peak()
    outcome = timed(function, args)
    outcome.memory = max(0, peak() - before)
    return outcome


def failure(error: BaseException) -> Outcome:
    if isinstance(error, OutOfRange):
        return Outcome("out_of_range", message=str(error))
    if isinstance(error, MemoryError):
        return Outcome("memory", message="it ran out of memory")
    frames = traceback.extract_tb(error.__traceback__, limit=-200)
    own = traceback.StackSummary.from_list([f for f in frames if is_users_file(f.filename)])
    lines = [*own.format()[-6:], *traceback.format_exception_only(error)]
    return Outcome("crash", message="".join(line[:1000] for line in lines).rstrip(), place=place_of_error(error))
