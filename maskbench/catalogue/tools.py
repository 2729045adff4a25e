"""Run other programs several at once if need be, so that none outlives this one."""

import errno
import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from maskbench.contract.resources import thread_count

# Its input closes when this process ends, even by SIGKILL.
_WATCHDOG = 'read _; kill -s KILL -- "-$0"'
_NO_ROOM = ("No space left on device", "Disk quota exceeded")
_MOST_AT_ONCE = 4

Item = TypeVar("Item")
Done = TypeVar("Done")


def start_watchdog(group: int) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG, str(group)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def run_tool(
    command: Sequence[str | Path],
    seconds: float | None = None,
    folder: Path | None = None,
    variables: Mapping[str, str] = {},
) -> tuple[bool, str]:
    """Whether it succeeded, and all that it printed. A full disk is no failure of its input, and raises OSError."""
    process = subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    with process, start_watchdog(process.pid) as watchdog:
        try:
            output = process.communicate(timeout=seconds)[0].decode(errors="replace")
        except subprocess.TimeoutExpired:
            return False, f"it did not build within {seconds:g} s"
        finally:
            watchdog.kill()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode and any(f": {words}" in output for words in _NO_ROOM):
        raise OSError(errno.ENOSPC, "the temporary folder is full", tempfile.gettempdir())
    return process.returncode == 0, output


def several_at_once(function: Callable[[Item], Done], items: Iterable[Item]) -> list[Done]:
    """For work that is not timed. An interrupt does not wait for it."""
    pool = ThreadPoolExecutor(min(thread_count(), _MOST_AT_ONCE))
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
