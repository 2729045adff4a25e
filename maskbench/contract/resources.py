"""What a variant may use, in threads, vector instructions, word size and memory, and how it refuses."""

import os

from maskbench.system.capacity import available_memory, reserved_by_a_thread, thread_count
from maskbench.text.errors import BadInput
from maskbench.text.wording import format_bytes

__all__ = [
    "WORD_MAX",
    "OutOfRange",
    "available_memory",
    "exact_word",
    "fits_in_memory",
    "portable_only",
    "require_memory",
    "reserved_by_a_thread",
    "thread_count",
]

WORD_MAX = 2**64 - 1
# Asking the system takes longer than a small job does.
_ALWAYS_FITS = 64 << 20


class OutOfRange(BadInput):
    """The input is valid, but this solver cannot answer it exactly or cannot fit it in memory."""


def exact_word(count: int) -> int:
    """Return the result of saturating 64-bit additions, which is exact unless it is the largest word."""
    if count == WORD_MAX:
        raise OutOfRange("the answer does not fit in 64 bits")
    return count


def portable_only() -> bool:
    """Return whether MASKBENCH_PORTABLE turns the processor-specific paths off."""
    return os.environ.get("MASKBENCH_PORTABLE", "") not in ("", "0")


def fits_in_memory(needed: float) -> bool:
    return needed <= _ALWAYS_FITS or needed <= available_memory()


def require_memory(needed: float) -> None:
    """Refuse a job before it allocates, saying what it would need."""
    if not fits_in_memory(needed):
        room = format_bytes(available_memory())
        raise OutOfRange(f"this would need {format_bytes(needed)} of memory, and {room} is available")
