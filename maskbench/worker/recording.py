"""Record all that one call does: its value or exception, its arguments afterwards, its output and its warnings."""

import ctypes
import decimal
import gc
import locale
import os
import random
import sys
import tempfile
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from maskbench.contract import Args
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Recording
from maskbench.system.blame import error_text
from maskbench.transport.answers import NotSent
from maskbench.transport.portable import is_the_projects
from maskbench.transport.records import CallRecord, Change, Effects, Raised, class_name
from maskbench.transport.sealed import Sealed, SealedArgs, bytes_in
from maskbench.transport.sealing import is_changed, seal_answer, unseal
from maskbench.worker.limits import with_room_to_recurse
from maskbench.worker.probes import outcome_of_error
from maskbench.worker.sharing import sharing_in

_MOST_BYTES_PRINTED = 1 << 16  # the rest is compared by its checksum
_MOST_BYTES_WATCHED = 1 << 20  # of a rival's input; a change to it is only stated, which a smaller input shows as well


@dataclass
class Watched:
    """What was seen during a call. It is complete when `watching` has ended."""

    printed: str = ""
    warnings: set[str] = field(default_factory=set)
    settings_changed: frozenset[str] = frozenset()  # a phrase for each


def seed_global_generators(payload: Any) -> None:
    """Seed `random` and NumPy's global generator, alike for every function that is given this input."""
    random.seed(seed := payload.seed if isinstance(payload, SealedArgs) else 0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed)


def has_drawn_from_global_generators(payload: Any) -> bool:
    """Return whether the global generators have been used since they were seeded for this input."""

    def next_draws() -> tuple[float, float | None]:
        numpy_random = sys.modules.get("numpy.random")
        return random.random(), numpy_random.random() if numpy_random else None

    now = next_draws()
    seed_global_generators(payload)
    return now != next_draws()


@contextmanager
def watching() -> Iterator[Watched]:
    """Collect the classes of the warnings, and what reaches standard output from Python, from C or from a child."""
    watched, settings = Watched(), _settings()
    with tempfile.TemporaryFile() as file, warnings.catch_warnings(action="always"):
        warnings.showwarning = lambda message, category, *rest, **more: watched.warnings.add(category.__name__)
        _flush()
        usual = os.dup(1)
        os.dup2(file.fileno(), 1)
        try:
            yield watched
        finally:
            changed = (name for name, now in _settings().items() if settings.get(name, now) != now)
            watched.settings_changed = frozenset(f"leaves {name} changed" for name in changed)
            _flush()
            os.dup2(usual, 1)
            os.close(usual)
            file.seek(0)
            watched.printed = file.read(_MOST_BYTES_PRINTED).decode(errors="backslashreplace")
            if rest := file.read():
                watched.printed += f"\n(more, with the checksum {zlib.crc32(rest)})"
    # Which call this comes in depends on when the collector runs.
    watched.warnings.discard("ResourceWarning")


def _settings() -> dict[str, object]:
    """Return the settings of the whole process that a call should leave as it found them."""
    context = decimal.getcontext()
    settings: dict[str, object] = {
        "the recursion limit": sys.getrecursionlimit(),
        "the decimal context": (context.prec, context.rounding),
        "the garbage collector's switch": gc.isenabled(),
        "the locale": locale.setlocale(locale.LC_ALL),
    }
    if np := sys.modules.get("numpy"):
        settings["NumPy's handling of errors"] = np.geterr()
    return settings


def _flush() -> None:
    with suppress(AttributeError, OSError, ValueError):  # the function may have closed or replaced it
        sys.stdout.flush()
    ctypes.pythonapi.fflush(None)


def as_an_answer(error: BaseException, recording: Recording) -> Raised | None:
    """Return the exception as a call's answer, or None if it is a failure."""
    classes = type(error).__mro__
    listed = next((name for name in recording.raises if name in map(class_name, classes)), None)
    outcome = outcome_of_error(error)
    if listed is None and not (recording.takes_any_exception and outcome.verdict == "crash"):
        return None
    built_in = next(each.__name__ for each in classes if each.__module__ == "builtins")
    bases = tuple(each.__name__ for each in classes[:-2] if not is_the_projects(each))
    name = repr(error) if isinstance(error, SystemExit) and isinstance(error.code, int) else classes[0].__name__
    return Raised(name, bases, f"{listed} {built_in}", error_text(error), outcome.message)


def record_of(
    outcome: Outcome, payload: Any, afterwards: Args, recording: Recording, watched: Watched | None, is_timed: bool
) -> CallRecord | NotSent:
    """Return the record of the call that had this outcome. `afterwards` are its arguments, as it left them."""
    answer, raised = outcome.answer, outcome.answer if isinstance(outcome.answer, Raised) else None
    has_time_to_look = not is_timed and (watched is not None or bytes_in(payload) <= _MOST_BYTES_WATCHED)
    try:
        with with_room_to_recurse():
            value = None if raised else _sealed(answer, recording)
            change = _change(payload, afterwards, recording) if answer is None or has_time_to_look else None
            effects = None
            if watched:
                traits = outcome.lazy_parts | watched.settings_changed | sharing_in(answer, afterwards)
                effects = Effects(watched.printed, frozenset(watched.warnings), traits)
    except (OSError, MemoryError):
        raise
    except Exception as error:
        return NotSent(f"impossible to send back ({error_text(error)}): return something that can be pickled")
    return CallRecord(value, raised, change, recording.is_strict, effects)


def _sealed(value: Any, recording: Recording) -> Sealed:
    return seal_answer(value, recording.values_folder, recording.is_for_another_side)


def _change(payload: Any, afterwards: Args, recording: Recording) -> Change | None:
    if not is_changed(payload, afterwards):
        return None
    before = unseal(payload, may_share=True)
    return Change(*(_sealed(each[0] if len(each) == 1 else each, recording) for each in (before, afterwards)))
