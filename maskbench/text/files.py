"""Read users' text files, and write our own so that nothing earlier is lost."""

import os
import sys
from collections.abc import Container
from importlib.util import decode_source
from pathlib import Path

import webencodings

from maskbench.text.errors import BadInput
from maskbench.text.wording import format_bytes

MOST_INPUT_BYTES = 40 << 20
MOST_SOURCE_BYTES = 1 << 20
MOST_ENTRIES = 30_000


def read_bytes(path: Path | None, most: int) -> bytes:
    """Return the bytes of a file, or of standard input if there is no path."""
    if path is None:
        data = sys.stdin.buffer.read(most + 1)
    else:
        with path.open("rb") as file:
            data = file.read(most + 1)
    if len(data) > most:
        raise BadInput(f"{path or 'the input'} is larger than the limit of {format_bytes(most)}")
    return data


def read_text(path: Path | None, most: int = MOST_INPUT_BYTES) -> str:
    """Return a file's text.

    A byte-order mark decides the encoding. Without one it is UTF-8, and other bytes become U+FFFD.
    """
    return _as_lines(webencodings.decode(read_bytes(path, most), "utf-8")[0], path)


def read_source(path: Path, most: int = MOST_SOURCE_BYTES) -> str:
    """Return a source file's text as Python reads it, which obeys a coding line.

    A file that Python would refuse, such as one that an editor saved as UTF-16, is read as any other text is.
    """
    try:
        return _as_lines(decode_source(read_bytes(path, most)), path)
    except (SyntaxError, UnicodeError, LookupError):
        return read_text(path, most)


def _as_lines(text: str, path: Path | None) -> str:
    """Return the text with one kind of line ending. Raise BadInput if it was not text."""
    if "\0" in text:
        raise BadInput(f"{path or 'the input'} is not text that can be read: save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def files_below(folder: Path, skipped: Container[str] = ()) -> list[Path]:
    """Return the files at any depth and in order, without hidden names or these ones."""
    found, waiting, seen = [], [str(folder)], 0
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                seen += 1
                if seen > MOST_ENTRIES:
                    raise BadInput(f"{folder} holds more than {MOST_ENTRIES:,} files and folders")
                if entry.name.startswith(".") or entry.name in skipped:
                    continue
                if not entry.is_dir():
                    found.append(entry.path)
                elif not entry.is_symlink() and os.access(entry.path, os.R_OK | os.X_OK):
                    waiting.append(entry.path)
    return sorted(map(Path, found))


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that readers see the old one or the new one, and never a part."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)
