"""End processes together with whatever they started. tools.py also runs this as a script, for its own group.

Killing a group is not enough, since asv, ninja and users' code put their children in groups of their own.
"""

import os
from collections.abc import Callable
from contextlib import suppress

import psutil


def end_all(find: Callable[[], list[psutil.Process]]) -> None:
    """Kill what `find` returns. They are stopped first and looked for again, since one may be starting another."""
    stopped = set[psutil.Process]()
    while found := set(find()) - stopped:
        for process in found:
            with suppress(psutil.Error):
                process.suspend()
        stopped |= found
    for process in stopped:
        with suppress(psutil.Error):
            process.kill()


def _the_rest_of_the_group() -> list[psutil.Process]:
    """Return the other members of this script's group and their descendants, but for the shell that runs it."""
    found = []
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if process.pid not in (os.getpid(), os.getppid()) and os.getpgid(process.pid) == os.getpgrp():
                found += [process, *process.children(recursive=True)]
    return found


if __name__ == "__main__":
    end_all(_the_rest_of_the_group)
