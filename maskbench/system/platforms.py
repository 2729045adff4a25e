"""What a worker needs that Linux and macOS give in different ways, or that macOS does not give.

Beside this, pages.py and peak_memory.py read Linux's /proc, and do without it elsewhere.
"""

import logging
import os
import re
import resource
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from maskbench.system.capacity import usable_cores
from maskbench.text.wording import format_bytes

IS_LINUX = os.uname().sysname == "Linux"
STACK_BYTES = 100 << 20
_OPEN_FILES = 10_240  # the most that macOS grants, which starts a shell with 256
_LEAST_SHARE_OF_A_CORE = 0.05  # that a busy machine leaves to a process that wants one

# Only Linux counts every sleep, and keeps the CPU time of children that have ended.
COUNTS_SLEEPS = COUNTS_ENDED_CHILDREN = IS_LINUX
# Objective-C stops a fork of a process with two threads, even if one only waits.
ENVIRONMENT = {} if IS_LINUX else {"OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES"}


@cache
def _say_once(shortfall: str) -> None:
    logging.getLogger("maskbench").warning("maskbench: %s", shortfall)


def set_limit(kind: int, wanted: int) -> None:
    """Set a limit of this process, as near to what is wanted as the hard limit allows."""
    hard = resource.getrlimit(kind)[1]
    with suppress(ValueError, OSError):  # not every system has every limit
        resource.setrlimit(kind, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard))


def allow_many_open_files() -> None:
    """Raise the limit on open files, since each entrant's worker takes two."""
    if 0 <= resource.getrlimit(resource.RLIMIT_NOFILE)[0] < _OPEN_FILES:
        set_limit(resource.RLIMIT_NOFILE, _OPEN_FILES)


def with_a_large_stack(command: Sequence[str]) -> Sequence[str]:
    """Return a command that runs this one with a large stack.

    On Linux a program inherits the worker's limit. macOS lets a shell raise that, but not Python.
    """
    return command if IS_LINUX else ["/bin/sh", "-c", 'ulimit -s "$(ulimit -H -s)"; exec "$@"', "sh", *command]


def say_if_programs_get_less_stack() -> None:
    if 0 <= (hard := resource.getrlimit(resource.RLIMIT_STACK)[1]) < STACK_BYTES:
        _say_once(f"this system gives programs {format_bytes(hard)} of stack, not {format_bytes(STACK_BYTES)}")


def pin(pid: int, core: int | None) -> None:
    """Keep it on one core, where the system can. None frees it."""
    if IS_LINUX:
        with suppress(OSError):
            os.sched_setaffinity(pid, usable_cores() if core is None else [core])


def wanted_a_core(is_running: bool, share_of_a_core: float) -> bool:
    """Return whether a process was working or waiting for a core.

    On macOS, psutil calls every live process running. There, only its use of the processor tells.
    """
    return is_running if IS_LINUX else share_of_a_core >= _LEAST_SHARE_OF_A_CORE


def memory_of(processes: list[psutil.Process]) -> int:
    """Return the memory of these processes, with a shared page counted once.

    Where only root may ask that, as on macOS, it is the largest one's.
    """
    largest, shares, is_hidden = 0, 0, False
    for process in processes:
        with suppress(psutil.Error):
            largest = max(largest, process.memory_info().rss)
            try:
                memory = process.memory_full_info()
                shares += getattr(memory, "pss", memory.uss)
            except psutil.AccessDenied:
                is_hidden = True
    if is_hidden:
        _say_once("this system hides what processes share, so the memory limit holds for each of them apart")
    return largest if is_hidden else shares


def processor_name() -> str:
    with suppress(OSError, subprocess.CalledProcessError):
        if not IS_LINUX:
            asked = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.run(asked, capture_output=True, text=True, check=True).stdout.strip()
        if model := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return model[1]
    return os.uname().machine
