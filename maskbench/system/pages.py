"""A fork's first touch of each page is slow. Where Linux allows, it is done beforehand, and left out of the memory."""

import ctypes
import re
from contextlib import suppress
from pathlib import Path

POPULATE_READ, _POPULATE_WRITE = 22, 23  # advice that Linux has from 5.14
_LARGEST_FILE = 32 << 20
_LARGEST_HEAP = 256 << 20
_SMALL = 1 << 20
_MAPPING = re.compile(r"^(\w+)-(\w+) (r..p) \w+ \S+ (\d+).*\n(?:.*\n)*?Rss: +(\d+)", re.MULTILINE)


def touch_pages() -> None:
    """Touch the pages of the heap that are in use, and those of the libraries' code."""
    with suppress(OSError):
        advise = ctypes.CDLL(None).madvise
        advise.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
        for start, end, rights, inode, kibibytes in _MAPPING.findall(Path("/proc/self/smaps").read_text()):
            size = int(end, 16) - int(start, 16)
            if "w" in rights and size <= min(_LARGEST_HEAP, _SMALL + 2048 * int(kibibytes)):
                advise(int(start, 16), size, _POPULATE_WRITE)
            elif "w" not in rights and inode != "0" and size <= _LARGEST_FILE:
                advise(int(start, 16), size, POPULATE_READ)


def mapped_bytes() -> int:
    """Return the bytes that are resident and belong to files."""
    with suppress(OSError):
        if found := re.search(r"RssFile:\s*(\d+)", Path("/proc/self/status").read_text()):
            return int(found[1]) * 1024
    return 0
