"""Read what a benchmark wrote to streams in memory, which is as much its output as what it prints."""

import inspect
import io
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from maskbench.comparing.markers import attributes_of

_MOST_DEPTH = 2  # as in logger.handler.stream
Written = list[str | bytes]


def written_to(value: Any, depth: int = _MOST_DEPTH) -> Written:
    """Return the contents of this stream in memory, or of those that this object holds. Empty ones are left out."""
    with suppress(Exception):  # it may be closed
        if isinstance(value, io.StringIO | io.BytesIO):
            return [contents] if (contents := value.getvalue()) else []
        if depth and not (inspect.ismodule(value) or inspect.isclass(value) or inspect.isroutine(value)):
            return [found for each in attributes_of(value).values() for found in written_to(each, depth - 1)]
    return []


def streams_in(state: Mapping[str, Any]) -> dict[str, Written]:
    return {name: written_to(value) for name, value in state.items()}


def newly_written(before: Mapping[str, Written], state: Mapping[str, Any]) -> dict[str, Written]:
    """Return the contents of the streams in each part of a benchmark's state, where those have changed."""
    after = streams_in(state)
    return {f"what it wrote to {name}": now for name, now in after.items() if now and now != before.get(name)}
