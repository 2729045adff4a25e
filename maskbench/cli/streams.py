"""Standard streams that may be closed, full, or read by something that stops early."""

import io
import os
import sys
from typing import Any


class GuardedStream(io.FileIO):
    """Drops what cannot be written, and remembers why, so that a command still finishes its work."""

    error: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.error = error
            return len(data)


def guard_streams() -> GuardedStream:
    """Guard standard output and standard error, and return the first."""
    for descriptor in (0, 1, 2):
        try:
            os.fstat(descriptor)
        except OSError:  # closed, so the next file to be opened would take its place
            os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)
    sys.stdin = sys.stdin or open(0, closefd=False)  # noqa: SIM115
    output, messages = GuardedStream(1, "w", closefd=False), GuardedStream(2, "w", closefd=False)
    sys.stdout = _as_text(output, sys.stdout, output.isatty() or bool(os.environ.get("PYTHONUNBUFFERED")))
    sys.stderr = _as_text(messages, sys.stderr, True)
    return output


def _as_text(raw: GuardedStream, original: Any, by_lines: bool) -> io.TextIOWrapper:
    encoding = original.encoding if original else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(raw), encoding, "backslashreplace", line_buffering=by_lines)
