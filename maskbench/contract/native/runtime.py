"""The settings that runtime.pxd passes to a kernel."""

import threading

from maskbench.contract.resources import portable_only, thread_count


def runtime_settings() -> tuple[int, bool, bool]:
    """Threads, whether to avoid AVX2, and whether this thread is the one that receives signals."""
    return thread_count(), portable_only(), threading.current_thread() is threading.main_thread()
