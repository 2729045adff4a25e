"""What an entrant answered, as a value that can be compared, sent and stored."""

import math
from dataclasses import dataclass
from enum import Enum
from typing import Any

from maskbench.comparing.tolerance import Printed, Single, is_narrow_dtype
from maskbench.text.describing import described
from maskbench.transport.bounds import MOST_DEPTH, excess_in
from maskbench.transport.records import CallRecord

_JSON_SCALARS = {bool, int, str, type(None)}
_SCALARS = {*_JSON_SCALARS, float, Single, Printed}


class Unknown(Enum):
    """No right answer is known. This is not None, which an entrant may return."""

    UNKNOWN = "unknown"


UNKNOWN = Unknown.UNKNOWN


@dataclass(frozen=True)
class Unreadable:
    """An answer of none of the value types. It equals no right answer."""

    text: str


@dataclass(frozen=True)
class NotSent:
    """Stands for an answer that could not be sent back. It is neither right nor wrong."""

    cause: str


def too_large(excess: str) -> NotSent:
    return NotSent(f"too large to send back: an answer may not have {excess}")


@dataclass(frozen=True)
class Ambiguous:
    """Printed text that could be any of several answers, as `a b` could be one string or two."""

    readings: tuple[Any, ...]  # the likeliest first


def readings_of(answer: Any) -> tuple[Any, ...]:
    return answer.readings if isinstance(answer, Ambiguous) else (answer,)


def plain(answer: Any, depth: int = 0) -> Any:
    """Return the answer with arrays and tuples as lists, and NumPy's numbers as Python's. Nothing is cut short."""
    if type(answer) in _SCALARS or isinstance(answer, Unknown | Unreadable | NotSent | CallRecord):
        return answer
    if hasattr(answer, "tolist") and not isinstance(answer, type):
        is_narrow = type(answer).__module__ == "numpy" and is_narrow_dtype(answer.dtype)
        answer = _as_singles(answer.tolist()) if is_narrow else answer.tolist()
    if isinstance(answer, list | tuple) and depth < MOST_DEPTH:
        if set(map(type, answer)) <= _SCALARS:
            return list(answer)
        return [plain(item, depth + 1) for item in answer]
    if type(answer) in _SCALARS:
        return answer
    kind = next((kind for kind in (int, str, float) if isinstance(answer, kind)), None)
    return kind(answer) if kind else Unreadable(described(answer))


def _as_singles(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_singles(item) for item in value]
    return Single(value) if isinstance(value, float) else value


def plain_answer(answer: Any) -> Any:
    """Return what `plain` does, or NotSent if the answer is too large."""
    return too_large(excess) if (excess := excess_in(answer)) else plain(answer)


def are_equal(first: Any, second: Any) -> bool:
    try:
        return bool(first == second) and not isinstance(first, Unreadable)
    except (ValueError, TypeError, RecursionError):  # they hold arrays or data frames
        return False


def as_json_value(value: Any) -> Any:
    """Return the value as it is shown and stored. What JSON cannot hold becomes its description."""
    value = plain(readings_of(value)[0])
    if isinstance(value, list):
        return value if set(map(type, value)) <= _JSON_SCALARS else [as_json_value(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else repr(value)
    if isinstance(value, CallRecord):
        return value.shown
    if isinstance(value, Unreadable):
        return value.text
    return None if isinstance(value, Unknown | NotSent) else value
