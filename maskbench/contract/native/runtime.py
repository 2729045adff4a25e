"""The settings that runtime.pxd passes to a kernel."""

import threading
from collections.abc import Callable
from contextvars import ContextVar

from maskbench.contract.resources import available_memory, reserved_by_a_thread, thread_count

follower: ContextVar[Callable[[float], None] | None] = ContextVar("follower", default=None)
_SHARE_FOR_THREADS = 0.2  # of the room under `ulimit -v`


def runtime_settings(threads: int | None = None) -> tuple[int, bool]:
    """Return how many threads to use, and whether this one is the one that receives signals."""
    threads = threads or thread_count()
    if threads > 1 and (reserved := reserved_by_a_thread()):
        threads = min(threads, 1 + int(_SHARE_FOR_THREADS * available_memory() / reserved))
    return threads, threading.current_thread() is threading.main_thread()


def tell(done: float) -> None:
    """A kernel calls this many times a second, with the part of its job that is done, or 0 if it cannot tell."""
    if follow := follower.get():
        follow(done)
