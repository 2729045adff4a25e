"""Count the Python that one call runs. A repeated call that runs less than the first has remembered something."""

import os
import random
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from maskbench.contract import Args
from maskbench.protocol.outcome import Outcome, Steps
from maskbench.protocol.requests import Probe
from maskbench.system.blame import is_users_file
from maskbench.transport.pickling import copied_caches, dumps
from maskbench.worker.probes import timed

_MOST_STEPS = 100_000  # tracing is slow, and this many take about a tenth of a second
_NOT_DATA = ("/proc/", "/sys/", "/dev/", "/usr/", "/etc/", "/System/", f"{sys.prefix}/", f"{sys.base_prefix}/")
_openings: list[list[tuple[str, bool]]] = []  # while a call is watched: each file, and whether it was there to be read


def counting_steps(own_file: str) -> Probe:
    """Return a probe that counts the steps in the user's code, and the calls of any Python function.

    The entrant's own file counts as the user's even if it is installed.
    """
    is_own = cache(lambda file: file == own_file or is_users_file(file))

    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        own = library = 0

        def on_own_step(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal own
            own += 1
            if own > _MOST_STEPS:
                sys.settrace(None)
            return on_own_step

        def on_call(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal library
            library += 1
            if library > _MOST_STEPS:
                sys.settrace(None)
            return on_own_step if is_own(frame.f_code.co_filename) else None

        def traced(*args: Any) -> Any:
            sys.settrace(on_call)
            try:
                return function(*args)
            finally:
                sys.settrace(None)

        _seed()
        _watch_openings()
        misses = _cache_misses()
        _openings.append([])
        try:
            outcome = timed(traced, args)
        finally:
            opened = _openings.pop()
        outcome.steps = Steps(own + _cache_misses() - misses, library, _files_read(opened, args))
        return outcome

    return probe


def _seed() -> None:
    random.seed(0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(0)


def _cache_misses() -> int:
    """Return the misses of the entrant's caches, since one round a built-in function runs no line of Python."""
    return sum(each.cache_info().misses for each in copied_caches)


@cache
def _watch_openings() -> None:
    """Start to record the files that a watched call opens. An audit hook is added once, and stays."""

    def on_event(event: str, details: tuple[Any, ...]) -> None:
        if _openings and event in ("open", "sqlite3.connect") and isinstance(details[0], str | bytes | os.PathLike):
            path = os.path.abspath(os.fsdecode(details[0]))  # noqa: PTH100 (pathlib would add steps)
            only_writes = event == "open" and details[2] & (os.O_WRONLY | os.O_TRUNC)
            _openings[-1].append((path, not only_writes and os.path.isfile(path)))  # noqa: PTH113

    sys.addaudithook(on_event)


def _files_read(opened: list[tuple[str, bool]], args: Args) -> tuple[str, ...]:
    """Return the data files that were there before the call read them, and that its input does not name."""
    was_there = dict(reversed(opened))  # by its first opening
    files = [Path(file) for file, is_read in was_there.items() if is_read and not file.startswith(_NOT_DATA)]
    files = [file for file in files if is_users_file(str(file)) and file.suffix not in (".py", ".pyc", ".so")]
    given = dumps(args) if files else b""
    return tuple(str(file) for file in files if not any(os.fsencode(n) in given for n in (file.name, file.parent)))
