"""Set the limits that a worker's own process holds itself to. supervising/process.py watches its time and memory."""

import ctypes
import os
import resource
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from maskbench.protocol.requests import Limits
from maskbench.system.platforms import IS_LINUX, STACK_BYTES, set_limit
from maskbench.worker.recursion import allow_deep_recursion, measure_the_stack_again

_ADOPT_ORPHANS = 36  # Linux's PR_SET_CHILD_SUBREAPER
_USERS_STACK_BYTES = resource.getrlimit(resource.RLIMIT_STACK)[0]  # read in the launcher, before it takes more


def apply(limits: Limits) -> None:
    """Set this process's limits, which its forks and the programs that it starts inherit."""
    if limits.recursion == "the user's":
        _set_the_stack(_USERS_STACK_BYTES)
    else:
        allow_deep_recursion(through_c_too=limits.recursion == "a judge's")
    set_limit(resource.RLIMIT_CORE, 0)
    if not os.environ.get("MASKBENCH_SANITIZE"):  # a sanitizer reserves terabytes
        set_limit(resource.RLIMIT_DATA, limits.data_bytes)
    adopt_orphans()


def _set_the_stack(size: int) -> None:
    """Set how far the main thread's stack may grow. Only Linux lets a running process change that."""
    if IS_LINUX:
        set_limit(resource.RLIMIT_STACK, size)
        measure_the_stack_again()


@contextmanager
def with_room_to_recurse() -> Iterator[None]:
    """Give our own code the large stack, since the user may have raised Python's limit past what theirs holds."""
    size = resource.getrlimit(resource.RLIMIT_STACK)[0]
    _set_the_stack(STACK_BYTES)
    try:
        yield
    finally:
        _set_the_stack(size)


def run_on_a_large_stack(work: Callable[[], object]) -> None:
    """Do the work on a stack that is large enough for deep recursion.

    Forks that it makes inherit the stack. macOS fixes the main thread's at start-up, so there it takes a thread.
    """
    set_limit(resource.RLIMIT_STACK, STACK_BYTES)
    if IS_LINUX and resource.getrlimit(resource.RLIMIT_STACK)[0] == STACK_BYTES:
        measure_the_stack_again()
        work()
        return

    def in_the_thread() -> None:
        threading.stack_size(0)  # an entrant's own threads get the usual size
        work()

    threading.stack_size(STACK_BYTES)
    (thread := threading.Thread(target=in_the_thread, name="MainThread")).start()
    thread.join()


def adopt_orphans() -> None:
    """Become the parent of any process that an entrant abandons, so that it can still be found and ended."""
    if IS_LINUX:
        ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
