"""What a function brought with it to this worker, in which it may remember work."""

import functools
from collections.abc import Iterable
from typing import Any

CACHED = type(functools.cache(len))
_MOST_BASE_CASES = 8  # a memo is often written with its first few answers in it

caches: list[Any] = []  # its functions that have a cache, each of which arrives empty
filled_containers: list[Any] = []  # the dicts, sets and lists that arrived with more than base cases in them


def note_arrivals(values: Iterable[Any]) -> None:
    for value in values:
        if type(value) is CACHED:
            caches.append(value)
        elif isinstance(value, dict | set | list) and len(value) > _MOST_BASE_CASES:
            filled_containers.append(value)
