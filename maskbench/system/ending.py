"""End every process of this script's own group, and whatever they started. tools.py runs it as a script.

Killing the group is not enough, since asv and ninja put their children in groups of their own.
"""

import os
from contextlib import suppress

import psutil


def end_the_rest_of_the_group() -> None:
    spared, stopped = {os.getpid(), os.getppid()}, set[psutil.Process]()
    found = [each for each in psutil.process_iter() if each.pid not in spared and _is_in_this_group(each)]
    while found:  # each is stopped before its children are listed, so that it cannot start another
        process = found.pop()
        with suppress(psutil.Error):
            process.suspend()
            stopped.add(process)
            found += [child for child in process.children() if child not in stopped]
    for process in stopped:
        with suppress(psutil.Error):
            process.kill()


def _is_in_this_group(process: psutil.Process) -> bool:
    with suppress(OSError):
        return os.getpgid(process.pid) == os.getpgrp()
    return False


if __name__ == "__main__":
    end_the_rest_of_the_group()
