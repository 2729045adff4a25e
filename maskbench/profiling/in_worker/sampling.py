"""Find the user's lines that a Python call is at, many times a second.

A signal handler in Python would run only at the next jump or call, and so blame the wrong line. faulthandler's is in C,
and writes the stack as it is at that moment.
"""

import ctypes
import faulthandler
import os
import random
import re
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import islice
from time import perf_counter
from traceback import walk_stack
from types import FrameType
from typing import IO, Any, NamedTuple

from maskbench.contract import Args
from maskbench.profiling.in_worker.machine_code import Address, address_finder
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Probe
from maskbench.system.blame import is_users_file
from maskbench.worker.probes import call_often

Place = tuple[str, int]  # a file and a line
_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)', re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:x(\w{2})|u(\w{4})|U(\w{8}))")
_MACHINE_CODE, _PYTHON, _OUTER = "Machine code:", "Stack (most recent call first):", "Outer frames:"
_DEEPEST_STACK = 100  # that faulthandler writes
_LEAST_INTERVAL = 0.001
_FRAMES_FOR_THE_HANDLER = 20


class Frame(NamedTuple):
    file: str
    line: int
    function: str = ""

    @property
    def place(self) -> Place:
        return self.file, self.line


Stack = tuple[Frame, ...]  # the user's own frames, innermost first
Samples = Counter[tuple[tuple[Address, ...], Stack]]  # the user's compiled code, and the Python that called it


class Sampler(NamedTuple):
    own_file: str
    by_cpu_time: bool = False  # the wall clock sees sleep, but only CPU time finds whichever thread is running
    library: str | None = None  # that records the stack of machine code too


def is_profiled(file: str, own_file: str) -> bool:
    """Return whether a file's lines are shown. Code that is generated has no file, and its caller is charged."""
    return file == own_file or (is_users_file(file) and (own_file.startswith("<") or not file.startswith("<")))


def sampling(sampler: Sampler, expected_seconds: float, count: int, most: int) -> Probe:
    """Return a probe that makes `count` calls, and takes about `most` samples at most."""

    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        interval = max(_interval(), count * expected_seconds / most)
        # A short call gets one sample, at a random moment.
        delay = max(1e-6, random.SystemRandom().random() * min(interval, count * expected_seconds))
        with tempfile.TemporaryFile() as stacks:
            with _writing_stacks(sampler, stacks) as timer:
                signal.setitimer(timer, delay, interval)
                start = perf_counter()
                answer = call_often(function, args, count)
                seconds = (perf_counter() - start) / count
            stacks.seek(0)
            return Outcome(answer=answer, seconds=seconds, seen=samples_in(stacks.read(), sampler))

    return probe


_for_good = ExitStack()


def sample_from_now_on(sampler: Sampler, path: str) -> None:
    """Add this process's stacks to a file for as long as it lives, which is how its imports are seen."""
    stacks = _for_good.enter_context(open(path, "ab"))  # noqa: PTH123, SIM115
    signal.setitimer(_for_good.enter_context(_writing_stacks(sampler, stacks)), _interval(), _interval())


@contextmanager
def _writing_stacks(sampler: Sampler, stacks: IO[bytes]) -> Iterator[int]:
    """Yield a timer, on whose signals the stack is written to the file."""
    timer, number = (
        (signal.ITIMER_PROF, signal.SIGPROF) if sampler.by_cpu_time else (signal.ITIMER_REAL, signal.SIGALRM)
    )
    library = ctypes.CDLL(sampler.library) if sampler.library else None
    for_python, has_a_handler = signal.SIGVTALRM if library else number, False
    with suppress(ValueError):  # only the main thread may have one
        signal.signal(for_python, _writer_of_outer_frames(sampler.own_file, stacks))
        has_a_handler = True
    faulthandler.register(for_python, stacks, all_threads=False, chain=has_a_handler)
    if library:
        library.maskbench_sample(number, stacks.fileno(), for_python)
    sys.setrecursionlimit(sys.getrecursionlimit() + _FRAMES_FOR_THE_HANDLER)
    try:
        yield timer
    finally:
        signal.setitimer(timer, 0)
        if library:
            library.maskbench_sample(number, -1, for_python)
        faulthandler.unregister(for_python)
        sys.setrecursionlimit(sys.getrecursionlimit() - _FRAMES_FOR_THE_HANDLER)


def _writer_of_outer_frames(own_file: str, stacks: IO[bytes]) -> Callable[[int, FrameType | None], None]:
    """Return a handler for when a library is so deep that faulthandler stops short of the user's frames.

    It runs a little later, by when those have seldom moved.
    """
    is_own = cache(lambda file: is_profiled(file, own_file))

    def write(number: int, frame: FrameType | None) -> None:
        depth = 0
        while frame and not is_own(frame.f_code.co_filename):
            if frame.f_code in (call_often.__code__, write.__code__):  # the last signal may still be being handled
                return
            frame, depth = frame.f_back, depth + 1
        if frame and depth > _DEEPEST_STACK // 2 and not stacks.closed:
            outer = ((each.f_code, line) for each, line in islice(walk_stack(frame), _DEEPEST_STACK))
            lines = (f'  File "{code.co_filename}", line {line} in {code.co_name}\n' for code, line in outer)
            os.write(stacks.fileno(), f"{_OUTER}\n{''.join(lines)}".encode("ascii", "backslashreplace"))

    return write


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


def samples_in(written: bytes, sampler: Sampler) -> Samples:
    """Read the stacks that were written. Those of machine code can be read only in the process that wrote them."""

    @cache
    def own_name(escaped: str) -> str | None:
        name = _ESCAPE.sub(lambda found: chr(int(found[found.lastindex or 0], 16)), escaped)
        return name if is_profiled(name, sampler.own_file) else None

    def own_frames(text: str) -> Stack:
        text = text.partition(f" in {call_often.__name__}\n")[0]  # what lies outside that is no part of the call
        frames = ((own_name(file), int(line), function) for file, line, function in _FRAME.findall(text))
        return tuple(Frame(file, line, function) for file, line, function in frames if file)

    samples, outer, find_address = Samples(), tuple[Frame](), address_finder()
    # They are read from the last, since outer frames follow the samples that they complete.
    for text in reversed(written.decode("ascii", "replace").split(_MACHINE_CODE if sampler.library else _PYTHON)[1:]):
        text, _, later = text.partition(_OUTER)
        addresses, _, text = text.partition("\n")
        outer = own_frames(later) or outer
        is_cut_short = "\n  ...\n" in text and f" in {call_often.__name__}\n" not in text
        found = tuple(filter(None, (find_address(int(each, 16)) for each in addresses.split())))
        samples[found, own_frames(text) or (outer if is_cut_short else ())] += 1
    return samples
