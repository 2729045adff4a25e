"""Peak memory growth, native allocations included. asv loads this file on its own, so it imports nothing of ours."""

import ctypes
import gc
import re
import resource
import sys
from contextlib import suppress
from pathlib import Path


def reset_peak() -> int:
    """Start a measurement, and return the level to subtract from `peak()`.

    Only Linux can reset the mark. Elsewhere, growth below an earlier peak is not seen.
    """
    gc.collect()
    with suppress(AttributeError):  # glibc only: otherwise freed pages would be reused unseen
        ctypes.CDLL(None).malloc_trim(0)
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")
    return peak()


def peak() -> int:
    """Return the most bytes that this process has had resident since the mark was reset."""
    with suppress(OSError):
        if mark := re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text()):
            return int(mark[1]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
