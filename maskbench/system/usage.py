"""What a process and its descendants use, seen from outside."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from maskbench.system import platforms
from maskbench.system.ending import end_all


class Usage(NamedTuple):
    when: float
    cpu_seconds: float
    resident: int
    is_runnable: bool  # on a core, or waiting for one


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def _with_descendants(pid: int) -> list[psutil.Process]:
    try:
        return [psutil.Process(pid), *descendants(pid)]
    except psutil.Error:
        return []


def kill_descendants(pid: int) -> None:
    end_all(lambda: descendants(pid))


def has_ended(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.Error:
        return True


def has_threads(pid: int) -> bool:
    """Return whether the process has a second thread.

    An allocator's does not count: it is made to survive a fork, and Arrow starts one.
    """
    with suppress(psutil.Error):
        if psutil.Process(pid).num_threads() > 1:
            with suppress(OSError):
                names = [file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/comm")]
                return sum("jemalloc" not in name for name in names) != 1
            return True
    return False


def usage_of(pid: int) -> Usage:
    cpu_seconds, resident, is_runnable = 0.0, 0, False
    for each in _with_descendants(pid):
        with suppress(psutil.Error), each.oneshot():
            times = each.cpu_times()
            cpu_seconds += times.user + times.system + times.children_user + times.children_system
            resident += each.memory_info().rss
            is_runnable |= each.status() == psutil.STATUS_RUNNING
    return Usage(time.monotonic(), cpu_seconds, resident, is_runnable)


def unshared_memory(pid: int) -> int:
    """Return the memory of a process and its descendants, with shared pages counted once. This is slow to find."""
    return platforms.memory_of(_with_descendants(pid))


class Meter:
    """Splits the time since the first reading into work and sleep. Waiting for a core counts as neither."""

    def __init__(self) -> None:
        self.working = self.sleeping = 0.0
        self._last: Usage | None = None

    def add(self, usage: Usage) -> None:
        if self._last:
            passed = usage.when - self._last.when
            # Several threads use CPU time faster than time passes, and are not charged for that.
            worked = min(passed, max(0, usage.cpu_seconds - self._last.cpu_seconds))
            self.working += worked
            if not platforms.wanted_a_core(usage.is_runnable, worked / max(passed, 1e-9)):
                self.sleeping += passed - worked
        self._last = usage


def kill_group(leader: int) -> None:
    for kill in (os.killpg, os.kill):  # it may not have made its group yet
        with suppress(ProcessLookupError, PermissionError):
            kill(leader, signal.SIGKILL)
