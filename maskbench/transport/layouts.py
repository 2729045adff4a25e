"""Keep how the arrays of an input lie in memory. Pickle alone would make each contiguous, and apart from the rest."""

import sys
from collections.abc import Iterator
from typing import Any

from maskbench.system.blame import is_users_file

_MOST_DEPTH = 4  # arrays are passed as they are, or in a container or two
_SCALARS = {bool, int, float, str, bytes, type(None)}

Reductions = dict[int, tuple[Any, ...]]  # how to pickle some objects, by their ids


def layouts_in(args: tuple[Any, ...]) -> Reductions:
    """Return how to pickle each array that is strided, or shares memory with another, as a view of one block."""
    if (np := sys.modules.get("numpy")) is None:
        return {}
    arrays = {id(each): each for each in _arrays_in(args, np, _MOST_DEPTH) if each.size and not each.dtype.hasobject}
    reductions: Reductions = {}
    for start, end, group in _overlapping(list(arrays.values()), np):
        if len(group) == 1 and (group[0].flags.c_contiguous or group[0].flags.f_contiguous):
            continue
        block = np.zeros(end - start, np.uint8)  # what lies between the items may never have been set
        for array in group:
            layout = array.shape, array.dtype, array.__array_interface__["data"][0] - start, array.strides
            _view_of(block, *layout, is_writeable=True)[...] = array
            reductions[id(array)] = _view_of, (block, *layout, array.flags.writeable)
    return reductions


def _arrays_in(value: Any, np: Any, depth: int) -> Iterator[Any]:
    """Yield the arrays in Python's containers and the user's objects. A library's object looks after its own."""
    if type(value) is np.ndarray:
        yield value
        return
    if isinstance(value, list | tuple | dict):
        parts = value.values() if isinstance(value, dict) else value
    else:
        is_users = is_users_file(getattr(sys.modules.get(type(value).__module__), "__file__", None) or "main")
        parts = vars(value).values() if is_users and hasattr(value, "__dict__") else ()
    if depth and not set(map(type, parts)) <= _SCALARS:
        for part in parts:
            yield from _arrays_in(part, np, depth - 1)


def _overlapping(arrays: list[Any], np: Any) -> list[tuple[int, int, list[Any]]]:
    """Group the arrays whose memory overlaps, and give each group's first and last address."""
    groups: list[tuple[int, int, list[Any]]] = []
    for array in sorted(arrays, key=np.lib.array_utils.byte_bounds):
        start, end = np.lib.array_utils.byte_bounds(array)
        if groups and start < groups[-1][1]:
            first, last, members = groups[-1]
            members.append(array)
            groups[-1] = first, max(last, end), members
        else:
            groups.append((start, end, [array]))
    return groups


def _view_of(block: Any, shape: Any, dtype: Any, offset: int, strides: Any, is_writeable: bool) -> Any:
    view = sys.modules["numpy"].ndarray(shape, dtype, block, offset, strides)
    view.flags.writeable = is_writeable
    return view
