"""What a variant may use, in threads, vector instructions, word size and memory, and how it refuses."""

import os
from pathlib import Path

from maskbench.text.errors import BadInput
from maskbench.text.wording import format_bytes

MOST_THREADS = 1024
WORD_MAX = 2**64 - 1
# Asking the system takes longer than a small job does.
_ALWAYS_FITS = 64 << 20


class OutOfRange(BadInput):
    """The input is valid, but this solver cannot answer it exactly or cannot fit it in memory."""


def exact_word(count: int) -> int:
    """The result of saturating 64-bit additions, which is exact unless it is the largest word."""
    if count == WORD_MAX:
        raise OutOfRange("the answer does not fit in 64 bits")
    return count


def usable_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else list(range(os.cpu_count() or 1))


def thread_count() -> int:
    """MASKBENCH_THREADS, or else every core that this process may run on."""
    asked = os.environ.get("MASKBENCH_THREADS")
    if not asked:
        return len(usable_cores())
    if not asked.isdecimal() or not 1 <= int(asked) <= MOST_THREADS:
        raise BadInput(f"MASKBENCH_THREADS must be a whole number from 1 to {MOST_THREADS}, not {asked!r}")
    return int(asked)


def portable_only() -> bool:
    """Whether MASKBENCH_PORTABLE turns the processor-specific paths off."""
    return os.environ.get("MASKBENCH_PORTABLE", "") not in ("", "0")


def available_memory() -> int:
    """Bytes this process can still take, under the machine's, its own and its container's limits."""
    import resource

    import psutil

    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available, *_container_room()]
    for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, getattr(used, "data", used.rss))):
        limit = resource.getrlimit(kind)[0]
        if limit != resource.RLIM_INFINITY:
            room.append(limit - taken)
    return max(0, min(room))


def _container_room() -> list[int]:
    room = []
    for limit, stat, key in (
        ("memory.max", "memory.stat", "anon"),
        ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
    ):
        try:
            usage = dict(line.split() for line in Path("/sys/fs/cgroup", stat).read_text().splitlines())
            room.append(int(Path("/sys/fs/cgroup", limit).read_text()) - int(usage[key]))
        except (OSError, ValueError, KeyError):
            continue  # not this version of cgroups, or no limit
    return room


def require_memory(needed: float) -> None:
    """Refuse a job before it allocates, saying what it would need."""
    if needed > _ALWAYS_FITS and needed > (room := available_memory()):
        raise OutOfRange(f"this would need {format_bytes(needed)} of memory, and {format_bytes(room)} is available")
