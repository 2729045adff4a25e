"""Tell what kind of value something is. No library is imported: one that made a value is loaded already."""

import array
import dataclasses
import sys
from collections.abc import Mapping, Sequence, Set, ValuesView
from enum import Enum
from types import SimpleNamespace
from typing import Any, Literal

Kind = Literal[
    "number", "exact", "time", "array", "sparse", "table", "sequence", "mapping", "set", "record", "state", "other"
]
LIBRARY_KINDS = {"array", "sparse", "table"}  # which libraries.py compares


class State:
    """Stands for an object whose class may not be here. states.py makes one."""

    class_name: str
    public: dict[str, Any]
    private: dict[str, Any]

    def __repr__(self) -> str:
        return f"<{self.class_name}>"


def is_from(value: Any, module: str, *names: str) -> bool:
    library = sys.modules.get(module)
    return library is not None and isinstance(value, tuple(getattr(library, name, ()) for name in names))


def kind_of(value: Any) -> Kind:
    if type(value) is State:
        return "state"
    if is_from(value, "numpy", "datetime64", "timedelta64"):  # NumPy counts a duration as an integer
        return "time"
    if isinstance(value, int | float | complex) or is_from(value, "numpy", "number", "bool_"):
        return "number"
    if value is None or isinstance(value, str | bytes | bytearray | Enum | type):
        return "exact"
    if dataclasses.is_dataclass(value) or hasattr(type(value), "__attrs_attrs__") or isinstance(value, SimpleNamespace):
        return "record"
    if is_from(value, "numpy", "ndarray", "void"):
        return "array"
    if is_from(value, "scipy.sparse", "sparray", "spmatrix"):
        return "sparse"
    if is_from(value, "pandas", "DataFrame", "Series", "Index") or is_from(value, "polars", "DataFrame", "Series"):
        return "table"
    if isinstance(value, Sequence | ValuesView | array.array):
        return "sequence"
    return "mapping" if isinstance(value, Mapping) else "set" if isinstance(value, Set) else "other"


def fields_of(record: Any) -> dict[str, Any]:
    """Return the fields of a record that count when it is compared."""
    if isinstance(record, SimpleNamespace):
        return vars(record)
    if dataclasses.is_dataclass(record):
        names = [field.name for field in dataclasses.fields(record) if field.compare]
    else:
        names = [attribute.name for attribute in record.__attrs_attrs__ if attribute.eq]
    return {name: getattr(record, name, None) for name in names}
