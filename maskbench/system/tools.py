"""Run other programs several at once if need be, so that none outlives this one."""

import contextvars
import os
import re
import secrets
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from maskbench.system.capacity import thread_count

_NO_ROOM = re.compile(
    "no space left on device|quota exceeded|ENOSPC|file too large|file size limit|unable to write", re.IGNORECASE
)
_ROOM_FOR_A_BUILD = 64 << 20
_MOST_AT_ONCE = 4

Item = TypeVar("Item")
Done = TypeVar("Done")


def _when_this_process_ends(script: str, *arguments: object) -> "subprocess.Popen[bytes]":
    """Start a shell that runs the script when this process ends, even by SIGKILL. Kill the shell to call it off."""
    return subprocess.Popen(
        ["/bin/sh", "-c", f"read _; {script}", *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Make a temporary folder that is removed however this process ends."""
    # The cleaner comes first, so that there is no moment at which the folder would be left. It waits for writers to go.
    prefix = f"maskbench-{secrets.token_hex(8)}-"
    with _when_this_process_ends('sleep 1; rm -rf -- "$0"*', Path(tempfile.gettempdir(), prefix)) as cleaner:
        folder = tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True)
        try:
            yield Path(folder.name)
        finally:
            folder.cleanup()
            cleaner.kill()


def raise_if_out_of_room(complaint: str) -> None:
    """Raise OSError if a failure blames a full disk and the temporary folder is full.

    That is not the fault of whoever complains.
    """
    if _NO_ROOM.search(complaint):
        try:
            with tempfile.TemporaryFile() as file:
                file.write(bytes(_ROOM_FOR_A_BUILD))
        except OSError as error:
            cause = "the temporary folder is full: free some room, or set TMPDIR"
            raise OSError(error.errno, cause, tempfile.gettempdir()) from None


@contextmanager
def process_group(command: Sequence[str | Path], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Start the command in a group of its own. Whatever is left of it ends with the context, or with this process."""
    # The watchdog comes first and leads the group, so that there is no moment at which the command runs unwatched.
    # It ignores the hang-up that a group gets when it loses its parent while one of its members is stopped.
    script = 'trap "" HUP; "$0" -P "$1"; kill -s KILL 0'
    with (
        _when_this_process_ends(script, sys.executable, Path(__file__).with_name("ending.py")) as watchdog,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, process_group=watchdog.pid, **options) as process,
    ):
        try:
            yield process
        finally:
            if process.poll() is None:
                watchdog.communicate()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(watchdog.pid, signal.SIGKILL)


def run_tool(
    command: Sequence[str | Path],
    seconds: float | None = None,
    folder: Path | None = None,
    variables: Mapping[str, str] = {},
    inherits_variables: bool = True,
) -> tuple[bool, str]:
    """Run a command, and return whether it succeeded and all that it printed.

    A full disk is no failure of its input, and raises OSError.
    """
    # Its own temporary files go with its folder, and its complaints are in words that can be recognised.
    inherited = os.environ if inherits_variables else {}
    environment = {**inherited, "TMPDIR": str(folder or tempfile.gettempdir()), "LANGUAGE": "C", **variables}
    with process_group(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        try:
            output = process.communicate(timeout=seconds)[0].decode(errors="replace")
        except subprocess.TimeoutExpired:
            return False, f"it did not build within {seconds:g} s"
    if process.returncode:
        raise_if_out_of_room(output)
    return process.returncode == 0, output


def most_at_once() -> int:
    return min(thread_count(), _MOST_AT_ONCE)


def several_at_once(function: Callable[[Item], Done], items: Iterable[Item]) -> list[Done]:
    """Apply the function to the items on several threads, for work that is not timed.

    An interrupt does not wait for it.
    """
    if len(items := list(items)) == 1:
        return [function(items[0])]
    pool = ThreadPoolExecutor(most_at_once())
    try:
        context = contextvars.copy_context()
        return list(pool.map(lambda item: context.copy().run(function, item), items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
