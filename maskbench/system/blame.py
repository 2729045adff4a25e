"""Tell users' code from libraries and from maskbench, and place a mistake in it."""

import errno
import inspect
import os
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from maskbench.system.checkout import BUILT_IN
from maskbench.text.errors import BadInput, ProblemError

_NOT_USERS = (f"{sysconfig.get_path('stdlib')}/", f"{Path(__file__).parent.parent}/", "<frozen ", "<string>")


def is_users_file(name: str) -> bool:
    """Return whether the file is a user's, and not ours or a library's. Problems count, even the built-in ones."""
    if name.startswith(f"{BUILT_IN}/"):
        return True
    return not name.startswith(_NOT_USERS) and "/site-packages/" not in name and "/dist-packages/" not in name


def place_text(file: str | Path, line: int | None = None) -> str:
    shown = os.path.relpath(file) if Path(file).is_relative_to(Path.cwd()) else str(file)
    return f"{shown}, line {line}" if line else shown


def innermost_place(frames: Iterable[tuple[str, int | None]]) -> str:
    """Return the first place in a user's file, among frames that are listed innermost first."""
    return next((place_text(file, line) for file, line in frames if is_users_file(file)), "")


def place_of_error(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return place_text(error.filename, error.lineno)
    frames = reversed(traceback.extract_tb(error.__traceback__, limit=-200))
    return innermost_place((frame.filename, frame.lineno) for frame in frames)


def definition_of(function: Any) -> tuple[Path, int]:
    code = getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)
    return (Path(code.co_filename), code.co_firstlineno) if code else (Path(type(function).__name__), 0)


def place_of(function: Any) -> str:
    return place_text(*definition_of(function))


def error_text(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else " ".join(str(error).split())[:300]
    return type(error).__name__ + (f": {message}" if message else "")


@contextmanager
def blaming_the_problem(doing: str, usual_place: str) -> Iterator[None]:
    """Turn whatever the problem's code raises into one line. Its refusals of bad input stay as they are."""
    try:
        yield
    except (BadInput, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise BadInput(f"the disk is full: {doing} raised {error_text(error)}") from None
        raise ProblemError(f"{doing} raised {error_text(error)}", place_of_error(error) or usual_place) from None
