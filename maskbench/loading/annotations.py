"""Value types from Python's annotations."""

import collections.abc
from typing import Any, get_args, get_origin

from maskbench.contract.values import Boolean, Float, Integer, ListOf, Text, TupleOf, ValueType

_SCALARS = {int: Integer(), float: Float(), bool: Boolean(), str: Text()}


def type_from(annotation: Any) -> ValueType | None:
    """Return the value type that an annotation stands for, or None if there is none."""
    if (origin := get_origin(annotation)) not in (list, tuple, collections.abc.Sequence):
        return next((kind for scalar, kind in _SCALARS.items() if annotation is scalar), None)
    found = [type_from(each) for each in get_args(annotation) if each is not Ellipsis]
    parts = tuple(filter(None, found))
    if not parts or len(parts) < len(found):
        return None
    if origin is not tuple:
        return ListOf(parts[0]) if len(parts) == 1 else None
    return TupleOf(parts[0] if len(set(parts)) == 1 else ValueType(), parts=parts if len(parts) > 1 else ())
