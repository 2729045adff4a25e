"""Compare dates, times and durations, whether they are Python's, NumPy's or pandas'."""

import datetime
import sys
from contextlib import suppress
from typing import Any

from maskbench.comparing.kinds import Instant, is_from


def are_same_times(got: Any, expected: Any) -> bool:
    """Return whether two times are one. Two that have zones are compared as instants, and never equal one with none."""
    if _is_missing(got) or _is_missing(expected):
        return _is_missing(got) and _is_missing(expected)
    if _has_a_zone(got) != _has_a_zone(expected):
        return False
    got, expected = _in_utc(got), _in_utc(expected)
    if not any(is_from(each, "numpy", "generic") for each in (got, expected)):
        return bool(got == expected)
    got, expected = _in_numpy(got), _in_numpy(expected)
    with suppress(TypeError):  # months against days
        return type(got) is type(expected) and bool(got == expected)
    return False


def _is_missing(value: Any) -> bool:
    is_a_time = isinstance(value, datetime.datetime) or is_from(value, "numpy", "datetime64", "timedelta64")
    return is_a_time and bool(value != value)


def _has_a_zone(value: Any) -> bool:
    return isinstance(value, Instant) or (isinstance(value, datetime.datetime) and value.utcoffset() is not None)


def _in_utc(value: Any) -> Any:
    """Return a time with its zone taken off. Within one zone, == takes the hour that is repeated in autumn for one."""
    if isinstance(value, Instant):
        return value.in_utc
    return value.replace(tzinfo=None) - value.utcoffset() if _has_a_zone(value) else value


def _in_numpy(value: Any) -> Any:
    np = sys.modules["numpy"]
    if is_from(value, "pandas", "Timestamp", "Timedelta"):
        return value.to_numpy()
    if isinstance(value, datetime.date):
        return np.datetime64(value)
    return np.timedelta64(value) if isinstance(value, datetime.timedelta) else value
