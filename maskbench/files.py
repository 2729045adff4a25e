"""Read users' text files, and write our own so that nothing earlier is lost."""

import fcntl
import itertools
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from impls.resources import format_bytes
from maskbench.build import IN_CHECKOUT, ROOT

MOST_INPUT_BYTES = 40 << 20
_ROOM_FOR_A_REPORT = 8 << 20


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


def runs_folder() -> Path:
    inside = IN_CHECKOUT and Path.cwd().is_relative_to(ROOT)
    return Path(os.path.relpath(ROOT) if inside else ".", "reports", "runs")


def new_run_folder() -> Path:
    runs_folder().mkdir(parents=True, exist_ok=True)
    stamp = time.strftime("%Y%m%d-%H%M%S")
    for attempt in itertools.count(1):
        folder = runs_folder() / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


@contextmanager
def output_folder(asked: Path | None, protected: tuple[str, ...]) -> Iterator[Path]:
    """A folder that no other run is writing to, that holds none of the protected names, and that has room."""
    folder = asked or new_run_folder()
    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"another maskbench is writing to {folder}") from None
        if held := [name for name in protected if (folder / name).exists()]:
            raise ValueError(f"{folder} already holds {held[0]}: choose another --out, or overwrite it with --force")
        try:
            write_whole(folder / ".room", bytes(_ROOM_FOR_A_REPORT))
        except OSError as error:
            raise OSError(error.errno, f"cannot write here: {error.strerror}", str(folder)) from None
        (folder / ".room").unlink()
        yield folder
    finally:
        os.close(handle)
