"""Value types from Python's annotations."""

import collections.abc
from typing import Any, get_args, get_origin

from maskbench.contract.values import Boolean, Integer, ListOf, Text, ValueType

_SCALARS = {int: Integer(), bool: Boolean(), str: Text()}


def type_from(annotation: Any) -> ValueType | None:
    """None if it is not one of the value types. A tuple whose items have one type counts as a list."""
    if get_origin(annotation) in (list, tuple, collections.abc.Sequence):
        items = {type_from(each) for each in get_args(annotation) if each is not Ellipsis}
        return ListOf(item) if len(items) == 1 and (item := items.pop()) else None
    return next((kind for scalar, kind in _SCALARS.items() if annotation is scalar), None)
