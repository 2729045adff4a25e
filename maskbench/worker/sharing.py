"""Find what an answer shares with its arguments or with itself. A caller who changes one place then changes two."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from maskbench.comparing.kinds import is_from, kind_of
from maskbench.comparing.states import state_of
from maskbench.contract import Args

_SCALARS = {bool, int, float, complex, str, bytes, type(None)}
_MOST_PARTS = 5000  # of one value; code that shares a part does so on small inputs too


def sharing_in(answer: Any, args: Args) -> frozenset[str]:
    """Return a phrase for each way in which the answer shares a part that can be changed."""
    parts = _changeable_parts(answer)
    counts = Counter(map(id, parts))
    arrays = [part for part in parts if is_from(part, "numpy", "ndarray")]
    found = {"holds one list, dict or array in two places"} if len(counts) < len(parts) else set()
    for number, argument in enumerate(args if parts else (), 1):
        own = _changeable_parts(argument)
        if any(id(part) in counts for part in own) or _is_a_view(arrays, own):
            found.add(f"shares a list, dict or array with argument {number}")
    return frozenset(found)


def _is_a_view(arrays: list[Any], parts: list[Any]) -> bool:
    if not arrays:
        return False
    owners = {id(_owner_of(part)) for part in parts if is_from(part, "numpy", "ndarray")}
    return any(id(_owner_of(array)) in owners for array in arrays)


def _owner_of(array: Any) -> Any:
    """Return the object that holds an array's memory."""
    while (base := getattr(array, "base", None)) is not None:
        array = base
    return array


def _changeable_parts(value: Any) -> list[Any]:
    """Return the lists, dicts, sets and arrays that a caller can reach in the value, once for each way to them."""
    reached = islice(_parts_of(value), _MOST_PARTS)
    return [part for part in reached if isinstance(part, list | dict | set | bytearray) or kind_of(part) == "array"]


def _parts_of(value: Any) -> Iterator[Any]:
    entered: dict[int, Any] = {}  # holding each keeps its id from being reused
    waiting = [value]
    while waiting:
        yield (part := waiting.pop())
        if id(part) not in entered:
            entered[id(part)] = part
            waiting += [each for each in islice(_public_parts(part), _MOST_PARTS) if type(each) not in _SCALARS]


def _public_parts(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        return value.values() if isinstance(value, dict) else value
    is_looked_into = kind_of(value) in ("record", "object") and not callable(value)
    return state_of(value).public.values() if is_looked_into else ()
