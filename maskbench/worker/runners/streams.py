"""A program's standard input and output."""

import os
from typing import IO

from maskbench.text.wording import format_bytes
from maskbench.transport.answers import NotSent, too_large

MOST_OUTPUT_BYTES = 16 << 20  # more than a judge allows


def write_input(file: IO[bytes], text: str) -> None:
    """Put the text in the file, so that a process that has it open already reads it from the start."""
    data = text.encode(errors="replace")
    os.ftruncate(file.fileno(), 0)
    written = 0
    while written < len(data):
        written += os.pwrite(file.fileno(), data[written:], written)
    os.lseek(file.fileno(), 0, os.SEEK_SET)


class Output:
    """Collects what a program prints. What is past the limit is dropped, so that endless output takes no memory."""

    def __init__(self) -> None:
        self._kept = bytearray()

    def read_from(self, descriptor: int) -> bool:
        """Read what is waiting, and return False if the output has ended."""
        chunk = os.read(descriptor, 1 << 16)
        self._kept += chunk if len(self._kept) <= MOST_OUTPUT_BYTES else b""
        return bool(chunk)

    def text(self) -> str | NotSent:
        if len(self._kept) > MOST_OUTPUT_BYTES:
            return too_large(f"more than {format_bytes(MOST_OUTPUT_BYTES)} of output")
        return self._kept.decode(errors="replace")
