"""What a variant may use, in threads, vector instructions, word size and memory, and how it refuses."""

import math
import os
import resource
from functools import cache

from maskbench.system import cgroups
from maskbench.text.errors import BadInput
from maskbench.text.wording import format_bytes

MOST_THREADS = 1024
WORD_MAX = 2**64 - 1
# Asking the system takes longer than a small job does.
_ALWAYS_FITS = 64 << 20
_USUAL_STACK = 8 << 20
_THREAD_HEAP = 64 << 20  # what glibc's allocator sets aside


class OutOfRange(BadInput):
    """The input is valid, but this solver cannot answer it exactly or cannot fit it in memory."""


def exact_word(count: int) -> int:
    """The result of saturating 64-bit additions, which is exact unless it is the largest word."""
    if count == WORD_MAX:
        raise OutOfRange("the answer does not fit in 64 bits")
    return count


def usable_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else list(range(os.cpu_count() or 1))


@cache
def _cores_paid_for() -> list[int]:
    return [math.ceil(quota) for quota in cgroups.cpu_quotas()]


def thread_count() -> int:
    """MASKBENCH_THREADS, or else every core that this process may run on and that its CPU quota pays for."""
    asked = os.environ.get("MASKBENCH_THREADS")
    if not asked:
        return min([len(usable_cores()), *_cores_paid_for()])
    if not asked.isdecimal() or not 1 <= int(asked) <= MOST_THREADS:
        raise BadInput(f"MASKBENCH_THREADS must be a whole number from 1 to {MOST_THREADS}, not {asked!r}")
    return int(asked)


def reserved_by_a_thread() -> int:
    """Its stack and its heap are mostly never touched, so they count only against a limit on address space."""
    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        return 0
    return max(resource.getrlimit(resource.RLIMIT_STACK)[0], _USUAL_STACK) + _THREAD_HEAP


def portable_only() -> bool:
    """Whether MASKBENCH_PORTABLE turns the processor-specific paths off."""
    return os.environ.get("MASKBENCH_PORTABLE", "") not in ("", "0")


def available_memory() -> int:
    """Bytes this process can still take, under the machine's, its own and its container's limits."""
    import psutil

    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available, *cgroups.memory_room()]
    for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, getattr(used, "data", used.rss))):
        limit = resource.getrlimit(kind)[0]
        if limit != resource.RLIM_INFINITY:
            room.append(limit - taken)
    return max(0, min(room))


def require_memory(needed: float) -> None:
    """Refuse a job before it allocates, saying what it would need."""
    if needed > _ALWAYS_FITS and needed > (room := available_memory()):
        raise OutOfRange(f"this would need {format_bytes(needed)} of memory, and {format_bytes(room)} is available")
