"""Choose the folder for a run's files, so that nothing earlier is lost."""

import fcntl
import itertools
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from maskbench.system.checkout import IN_CHECKOUT, ROOT
from maskbench.text.errors import BadInput
from maskbench.text.files import write_whole

REPORT_FILES = ("README.md", "index.html", "plots", "pages")
_ROOM_FOR_A_REPORT = 8 << 20


def runs_folder() -> Path:
    inside = IN_CHECKOUT and Path.cwd().is_relative_to(ROOT)
    return Path(os.path.relpath(ROOT) if inside else ".", "reports", "runs")


def new_run_folder() -> Path:
    runs_folder().mkdir(parents=True, exist_ok=True)
    if not (ignoring := runs_folder() / ".gitignore").exists():  # or reports would become part of a gate's working tree
        ignoring.write_text("*\n")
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
def output_folder(
    asked: Path | None, protected: tuple[str, ...], advice: str = "choose another --out, or overwrite it with --force"
) -> Iterator[Path]:
    """Yield a folder that no other run is writing to, that holds none of the protected names, and that has room."""
    folder = asked or new_run_folder()
    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(f"another maskbench is writing to {folder}") from None
        if held := [name for name in protected if (folder / name).exists()]:
            raise BadInput(f"{folder} already holds {held[0]}: {advice}")
        try:
            write_whole(folder / ".room", bytes(_ROOM_FOR_A_REPORT))
        except OSError as error:
            raise OSError(error.errno, f"cannot write here: {error.strerror}", str(folder)) from None
        (folder / ".room").unlink()
        yield folder
    finally:
        os.close(handle)
        if asked is None and not any(folder.iterdir()):  # the run failed before it had anything to write
            folder.rmdir()
