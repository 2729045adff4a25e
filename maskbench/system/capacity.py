"""Find how many threads and how much memory this process may use."""

import math
import os
import resource
from functools import cache

from maskbench.system import cgroups
from maskbench.text.errors import BadInput

MOST_THREADS = 1024
_USUAL_STACK = 8 << 20
_THREAD_HEAP = 64 << 20  # what glibc's allocator sets aside


def usable_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else list(range(os.cpu_count() or 1))


@cache
def _cores_paid_for() -> list[int]:
    return [math.ceil(quota) for quota in cgroups.cpu_quotas()]


def thread_count() -> int:
    """Return MASKBENCH_THREADS, or else how many cores this process may run on and its CPU quota pays for."""
    return threads_asked_for() or min([len(usable_cores()), *_cores_paid_for()])


def threads_asked_for() -> int | None:
    """Return MASKBENCH_THREADS, which --threads sets, or None if it is not set."""
    if not (asked := os.environ.get("MASKBENCH_THREADS")):
        return None
    if not asked.isdecimal() or not 1 <= int(asked) <= MOST_THREADS:
        raise BadInput(f"MASKBENCH_THREADS must be a whole number from 1 to {MOST_THREADS}, not {asked!r}")
    return int(asked)


def reserved_by_a_thread() -> int:
    """Return the bytes of a thread's stack and heap.

    They are mostly never touched, so they count only against a limit on address space.
    """
    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        return 0
    return max(resource.getrlimit(resource.RLIMIT_STACK)[0], _USUAL_STACK) + _THREAD_HEAP


def available_memory() -> int:
    """Return the bytes this process can still take, under the machine's, its own and its container's limits."""
    import psutil

    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available, *cgroups.memory_room()]
    for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, getattr(used, "data", used.rss))):
        limit = resource.getrlimit(kind)[0]
        if limit != resource.RLIM_INFINITY:
            room.append(limit - taken)
    return max(0, min(room))
