"""Notice a memo that was filled before its function was passed in. Each timed call would start with it full."""

import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_MOST_BASE_CASES = 8


def filled_memos(function: Any, seen: set[Any] | None = None) -> Iterator[str]:
    """The names of the dicts that it, or a function that it uses, writes to, and that hold many items already."""
    seen = set() if seen is None else seen
    function = inspect.unwrap(getattr(function, "func", function))
    if not inspect.isfunction(function) or function in seen:
        return
    seen.add(function)
    with suppress(OSError, ValueError):  # it has no source, or an empty cell
        source, outside = inspect.getsource(function), inspect.getclosurevars(function)
        defaults = {name: each.default for name, each in inspect.signature(function).parameters.items()}
        for name, value in {**outside.globals, **outside.nonlocals, **defaults}.items():
            is_written = re.search(rf"\b{name}(\[.*\] *=[^=]|\.setdefault\()", source)
            if is_written and isinstance(value, dict) and len(value) > _MOST_BASE_CASES:
                yield name
            elif getattr(value, "__module__", None) == function.__module__:
                yield from filled_memos(value, seen)
