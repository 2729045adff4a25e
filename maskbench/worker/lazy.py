"""Make an answer do the work that it put off: run iterators and coroutines to their end, and compute the lazy."""

import copy
import dataclasses
import inspect
import io
import operator
import traceback
from collections.abc import AsyncIterator, Iterator
from itertools import islice
from types import CodeType
from typing import Any

from maskbench.comparing.kinds import is_from
from maskbench.system.blame import is_users_file

_PLAIN = {bool, int, float, complex, str, bytes, type(None)}
_MOST_DEPTH = 16  # past any answer that is built by hand, and it bounds the walk through a linked list
_ITEMS_LOOKED_INTO = 8  # of each container, whose items are nearly always of one kind


class Finisher:
    """Finishes the lazy parts of an answer.

    Looking through an answer takes time, so a timed call looks only as deep as lazy parts have been found.
    """

    def __init__(self, most_depth: int = _MOST_DEPTH) -> None:
        self.most_depth = most_depth
        self._found: set[tuple[int, bool]] = set()  # the depth of each lazy part, and whether it was an iterator
        self._done: dict[int, tuple[Any, Any]] = {}  # by id, since a container may hold one part often, or itself

    @property
    def deepest(self) -> int | None:
        """Return the depth of the deepest lazy part that it has found."""
        return max(self._found)[0] if self._found else None

    @property
    def lazy_parts(self) -> frozenset[str]:
        """Return a phrase for each kind of lazy part that it has found."""
        return frozenset(
            ("returns an iterator" if is_an_iterator else "returns a lazy value")
            + (f" at depth {depth}" if depth else "")
            for depth, is_an_iterator in self._found
        )

    def finished(self, answer: Any) -> Any:
        """Return the answer with every lazy part worked out, or the very same object if none was lazy."""
        try:
            return self._part(answer, 0)
        finally:
            self._done.clear()

    def _part(self, value: Any, depth: int) -> Any:
        """Return one part of an answer, finished. `depth` counts the containers around it."""
        if type(value) in _PLAIN:
            return value
        if isinstance(value, list | tuple | dict) or (dataclasses.is_dataclass(value) and not isinstance(value, type)):
            if depth < self.most_depth and id(value) not in self._done:
                self._done[id(value)] = value, value
                self._done[id(value)] = value, self._container(value, depth + 1)
            return self._done.get(id(value), (value, value))[1]
        if not isinstance(value, Iterator) or isinstance(value, io.IOBase):
            if (computed := _computed(value)) is value:
                return value
            done = self._part(computed, depth)
        elif depth < self.most_depth:  # one by one, since a group of itertools.groupby ends when the next begins
            done = [item if type(item) in _PLAIN else self._part(item, depth + 1) for item in value]
        else:
            done = list(value)
        self._found.add((depth, isinstance(value, Iterator)))
        return done

    def _container(self, value: Any, depth: int) -> Any:
        """Return a list, tuple, dict or dataclass with its items finished. It is copied only if one changed."""
        if isinstance(value, list | tuple):
            before = value
        elif isinstance(value, dict):
            before = list(value.values())
        else:
            before = [getattr(value, each.name, None) for each in dataclasses.fields(value)]
        if set(map(type, before)) <= _PLAIN:
            return value
        items = [self._part(item, depth) for item in before]
        if all(map(operator.is_, items, before)):
            return value
        if isinstance(value, list | tuple):
            return tuple(items) if isinstance(value, tuple) else items
        if isinstance(value, dict):
            return dict(zip(value, items, strict=True))
        made = copy.copy(value)
        for field, item in zip(dataclasses.fields(value), items, strict=True):
            object.__setattr__(made, field.name, item)
        return made


def was_raised_in_finishing(error: BaseException) -> bool:
    """Return whether the call itself returned, and this came from the work that it had put off."""
    return any(frame.f_code is Finisher.finished.__code__ for frame, _ in traceback.walk_tb(error.__traceback__))


def _computed(value: Any) -> Any:
    """Return the result of a future, a coroutine or a lazy frame. Any other value is returned as it is."""
    if isinstance(value, type):
        return value
    if hasattr(type(value), "__dask_graph__") and value.__dask_graph__() is not None:  # which is awaitable too
        return value.compute()
    if inspect.isawaitable(value) or isinstance(value, AsyncIterator):
        return _awaited(value)
    if is_from(value, "polars", "LazyFrame"):
        return value.collect()
    if is_from(value, "concurrent.futures", "Future"):
        return value.result()
    if is_from(value, "multiprocessing.pool", "AsyncResult"):
        return value.get()
    return value


_LOOPS: list[Any] = []  # one, made when it is first needed, since that takes longer than a short call


def _awaited(value: Any) -> Any:
    """Run an awaitable to its result, or an asynchronous iterator to a list of its items."""
    import asyncio

    async def items() -> list[Any]:
        return [item async for item in value]

    if not _LOOPS:
        _LOOPS.append(asyncio.new_event_loop())
    return _LOOPS[0].run_until_complete(value if inspect.isawaitable(value) else items())


def holds_a_users_object(value: Any, depth: int = _MOST_DEPTH // 4) -> bool:
    """Return whether the value holds an instance of a user's class, which may put off work until it is read."""
    methods = (getattr(each, "__code__", None) for kind in type(value).__mro__ for each in vars(kind).values())
    if any(isinstance(code, CodeType) and is_users_file(code.co_filename) for code in methods):
        return True
    parts = value if isinstance(value, list | tuple | dict) else getattr(value, "__dict__", ())
    first_few = islice(parts.values() if isinstance(parts, dict) else parts, _ITEMS_LOOKED_INTO)
    return depth > 0 and any(holds_a_users_object(each, depth - 1) for each in first_few if type(each) not in _PLAIN)
