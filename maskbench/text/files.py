"""Read users' text files, and write our own so that nothing earlier is lost."""

import os
import sys
from pathlib import Path

from maskbench.text.wording import format_bytes

MOST_INPUT_BYTES = 40 << 20


def read_bytes(path: Path | None, most: int) -> bytes:
    """A file, or standard input."""
    if path is None:
        data = sys.stdin.buffer.read(most + 1)
    else:
        with path.open("rb") as file:
            data = file.read(most + 1)
    if len(data) > most:
        raise ValueError(f"{path or 'the input'} is larger than the limit of {format_bytes(most)}")
    return data


def read_text(path: Path | None, most: int = MOST_INPUT_BYTES) -> str:
    from charset_normalizer import from_bytes

    # Left to choose among all encodings, it can take a short run of digits for something exotic.
    encodings = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]
    match = from_bytes(read_bytes(path, most), cp_isolation=encodings, threshold=1.0, preemptive_behaviour=False).best()
    if match is None or "\0" in (text := str(match)):
        raise ValueError(f"{path or 'the input'} is not text that can be read: save it as UTF-8")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_whole(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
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
