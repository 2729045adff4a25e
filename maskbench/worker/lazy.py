"""Make an answer do the work that it put off: run iterators and coroutines to their end, and compute the lazy."""

import copy
import dataclasses
import inspect
import io
import operator
import traceback
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence, Set
from functools import cache
from typing import Any

from maskbench.comparing.kinds import is_from
from maskbench.transport.portable import is_the_projects

_PLAIN = {bool, int, float, complex, str, bytes, type(None)}
_EAGER_LIBRARIES = ("pandas", "polars", "pyarrow", "xarray", "astropy", "pint")
_MOST_DEPTH = 16  # past any answer that is built by hand, and it bounds the walk through a linked list


class Finisher:
    """Finishes the lazy parts of an answer.

    Looking through an answer takes time, so a timed call looks only as deep as lazy parts have been found.
    A container of the user's own class may work out its items as they are read. Rivals are charged for one reading.
    Two versions in a gate are not, since that would drown a call that only hands a container back.
    """

    def __init__(self, reads_containers: bool, most_depth: int = _MOST_DEPTH, finished_to: int | None = None) -> None:
        self._finished_to = -1 if finished_to is None else finished_to  # no part down to this depth is forced again
        self.reads_containers, self.most_depth = reads_containers, most_depth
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
        if depth > self._finished_to and _is_forced(value, self.reads_containers):
            self._found.add((depth, False))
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


def _is_forced(value: Any, reads_containers: bool) -> bool:
    """Have a value do its work where it is, if it is of a kind that may put that off. Return whether it is."""
    kind: Any = type(value)
    if (force := _how_to_force(kind, reads_containers)) is not None:
        force(value)
    return force is not None


@cache
def _how_to_force(kind: type, reads_containers: bool) -> Callable[[Any], object] | None:
    if hasattr(kind, "block_until_ready"):  # JAX's arrays are filled in by other threads
        return operator.methodcaller("block_until_ready")
    library = kind.__module__.partition(".")[0]
    if issubclass(kind, (*_PLAIN, list, tuple, dict, set)) or hasattr(kind, "__array_finalize__"):
        return None
    is_users = is_the_projects(kind)
    # A library's array that can list its items has them already.
    is_finished = library in _EAGER_LIBRARIES or hasattr(kind, "tolist") or hasattr(kind, "__dask_graph__")
    if hasattr(kind, "__array__") and (is_users or not is_finished):
        return operator.methodcaller("__array__")
    if is_users and reads_containers and issubclass(kind, Sequence | Mapping | Set):
        return lambda container: deque(container.items() if isinstance(container, Mapping) else container, maxlen=0)
    return None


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
