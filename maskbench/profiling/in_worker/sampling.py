"""Find the user's line that a Python call is at, many times a second.

A signal handler in Python would run only at the next jump or call, and so blame the wrong line. faulthandler's is in C,
and writes the stack as it is at that moment.
"""

import faulthandler
import random
import re
import signal
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import cache
from time import perf_counter
from typing import IO, Any, NamedTuple

from maskbench.contract import Args
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Probe
from maskbench.system.blame import is_users_file
from maskbench.worker.probes import call_often

Place = tuple[str, int]  # a file and a line
_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)', re.MULTILINE)
_DEEPEST_STACK = 100  # that faulthandler writes
_LEAST_INTERVAL = 0.001


class Samples(NamedTuple):
    places: Counter[Place]  # the innermost of the user's own
    functions: Counter[str]  # each that was on the stack, counted once


def sampling(own_file: str, expected_seconds: float, count: int, by_cpu_time: bool, most: int) -> Probe:
    """Return a probe that makes `count` calls, and takes about `most` samples at most.

    The wall clock sees sleep, but only CPU time finds whichever thread is running.
    """
    timer, number = (signal.ITIMER_PROF, signal.SIGPROF) if by_cpu_time else (signal.ITIMER_REAL, signal.SIGALRM)

    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        interval = max(_interval(), count * expected_seconds / most)
        # A short call gets one sample, at a random moment.
        delay = max(1e-6, random.SystemRandom().random() * min(interval, count * expected_seconds))

        with tempfile.TemporaryFile() as stacks:
            faulthandler.register(number, stacks, all_threads=False)
            signal.setitimer(timer, delay, interval)
            try:
                answer = call_often(function, args, count)
            finally:
                signal.setitimer(timer, 0)
                faulthandler.unregister(number)
            stacks.seek(0)
            return Outcome(answer=answer, seen=_samples_in(stacks.read().decode("ascii", "replace"), own_file))

    return probe


@cache
def _interval() -> float:
    """Return a time between samples so long that writing even a deep stack leaves most of it to the call."""

    def seconds_to_write(file: IO[bytes], depth: int) -> float:
        if depth:
            return seconds_to_write(file, depth - 1)
        start = perf_counter()
        faulthandler.dump_traceback(file, all_threads=False)
        return perf_counter() - start

    with tempfile.TemporaryFile() as file:
        return max(_LEAST_INTERVAL, 3 * min(seconds_to_write(file, _DEEPEST_STACK) for _ in range(2)))


def _samples_in(text: str, own_file: str) -> Samples:
    @cache
    def own_name(escaped: str) -> str | None:
        name = re.sub(r"\\(?:x(\w{2})|u(\w{4})|U(\w{8}))", lambda m: chr(int(m[m.lastindex or 0], 16)), escaped)
        return name if name == own_file or is_users_file(name) else None

    samples = Samples(Counter(), Counter())
    for stack in text.split("Stack (most recent call first):"):
        own = [
            (name, int(line), function) for file, line, function in _FRAME.findall(stack) if (name := own_name(file))
        ]
        samples.places.update(frame[:2] for frame in own[:1])
        samples.functions.update({function for _, _, function in own})
    return samples
