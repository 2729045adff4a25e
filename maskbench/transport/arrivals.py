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


def empty_container(place: int) -> None:
    """Empty one of the filled containers, but for a dict's first few entries. A list may be a table, and stays."""
    container = filled_containers[place]
    if isinstance(container, dict):
        for key in list(container)[_MOST_BASE_CASES:]:
            del container[key]
    elif isinstance(container, set):
        container.clear()
