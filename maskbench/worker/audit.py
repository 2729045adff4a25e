"""Log the paths that code in a side opens. maskbench/sides/opened.py reads the log.

Every Python process of a side runs this file as it starts, so it imports nothing of ours. The hook slows calls such as
`id`, and cannot be removed, so a process that is timed never has it.
"""

import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

VARIABLE = "MASKBENCH_AUDIT"
# Each entry of the log starts with one of these.
IN_THE_WORKING_TREE, MISSING, IMPORTED = "working ", "missing ", "imported "
_OPENING = frozenset(
    ("open", "os.listdir", "os.scandir", "ctypes.dlopen", "sqlite3.connect", "os.exec", "os.posix_spawn")
)
_WATCHED = _OPENING | {"import", "subprocess.Popen"}


def variables(log: Path, side: Path, working: Path, exempt: Iterable[Path]) -> dict[str, str]:
    """Return the variables that turn the audit on. `exempt` are folders in the working tree that any side may read."""
    return {VARIABLE: json.dumps([str(log), f"{side}/", f"{working}/", [f"{folder}/" for folder in exempt]])}


def start() -> None:
    """Audit this process from now on, if its variables ask for that."""
    if VARIABLE not in os.environ:
        return
    log, side, working, exempt = json.loads(os.environ[VARIABLE])
    written: set[str] = set()

    def write(entry: str) -> None:
        if entry not in written:
            written.add(entry)
            with Path(log).open("ab", buffering=0) as file:
                file.write(os.fsencode(entry) + b"\0")

    def note_path(opened: Any, is_created: bool = False) -> None:
        if not isinstance(opened, str | bytes | os.PathLike) or os.fsdecode(opened) == log:
            return
        try:
            path = os.path.realpath(os.fsdecode(opened))
        except (OSError, ValueError):  # the call that is being audited fails in its own way
            return
        if path.startswith(side):
            if not is_created and not os.path.lexists(path):
                write(MISSING + path)
        elif path.startswith(working) and not path.startswith(tuple(exempt)):
            write(IN_THE_WORKING_TREE + path)

    def on_event(event: str, details: tuple[Any, ...]) -> None:
        if event not in _WATCHED:
            return
        if event == "import":
            write(IMPORTED + details[0])
            note_path(details[1])  # the file of an extension module
        elif event == "subprocess.Popen":  # the program may be no Python, and then only its arguments can be seen
            with suppress(TypeError):
                for word in details[1]:
                    note_path(word, is_created=True)
        else:
            note_path(details[0], is_created=event == "open" and bool(details[2] & os.O_CREAT))

    sys.addaudithook(on_event)


if __name__ == "__main__":
    start()
