"""The settings that runtime.pxd passes to a kernel."""

import threading

from maskbench.contract.resources import thread_count


def runtime_settings(threads: int | None = None) -> tuple[int, bool]:
    """How many threads to use, and whether this one is the one that receives signals."""
    return threads or thread_count(), threading.current_thread() is threading.main_thread()
