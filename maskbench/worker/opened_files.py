"""Note the files that a call opens. One that a call writes, and a later call only reads, is a cache on disk."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple


class Opened(NamedTuple):
    read: set[str]
    written: set[str]


_watchers: list[Opened] = []


@cache
def _listen() -> None:
    def on_event(event: str, details: tuple[Any, ...]) -> None:
        if not _watchers:
            return
        if event == "os.rename":
            _watchers[-1].written.add(_whole_path(details[1]))
        elif event == "open" and not isinstance(details[0], int):
            is_written = details[2] & (os.O_WRONLY | os.O_RDWR)
            (_watchers[-1].written if is_written else _watchers[-1].read).add(_whole_path(details[0]))

    sys.addaudithook(on_event)


def _whole_path(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))  # noqa: PTH100 (a Path is slow to make, for every file)


@contextmanager
def noting_opened_files() -> Iterator[Opened]:
    """Watch from here on. The hook cannot be removed, so this is only for a process in which nothing will be timed."""
    _listen()
    _watchers.append(opened := Opened(set(), set()))
    try:
        yield opened
    finally:
        _watchers.pop()
