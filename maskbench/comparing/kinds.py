"""Tell what kind of value something is. No library is imported: one that made a value is loaded already."""

import array
import dataclasses
import datetime
import sys
from collections.abc import Mapping, Sequence, Set, ValuesView
from enum import Enum
from types import SimpleNamespace
from typing import Any, Literal, get_args

PythonKind = Literal["number", "exact", "time", "sequence", "mapping", "set", "record", "state", "object", "other"]
LibraryKind = Literal["array", "sparse", "frame", "column", "labelled", "quantity", "tensor"]  # for libraries.py
Kind = PythonKind | LibraryKind  # an "object" has no ==, and an "other" has one
LIBRARY_KINDS = set(get_args(LibraryKind))
_LIBRARY_CLASSES: tuple[tuple[Kind, str, tuple[str, ...]], ...] = (
    ("quantity", "pint.facets.plain", ("PlainQuantity",)),
    ("quantity", "astropy.units", ("Quantity",)),  # which is an array too
    ("tensor", "astropy.table", ("Column", "MaskedColumn")),  # which may have a unit
    ("array", "numpy", ("ndarray", "void")),
    ("sparse", "scipy.sparse", ("sparray", "spmatrix")),
    ("frame", "pandas", ("DataFrame",)),
    ("frame", "polars", ("DataFrame",)),
    ("frame", "pyarrow", ("Table", "RecordBatch")),
    ("column", "pandas", ("Series", "Index")),
    ("column", "pandas.api.extensions", ("ExtensionArray",)),
    ("column", "polars", ("Series",)),
    ("column", "pyarrow", ("Array", "ChunkedArray")),
    ("labelled", "xarray", ("DataArray", "Dataset")),
    ("object", "networkx", ("Graph",)),
)


class State:
    """Stands for an object by what it holds. states.py makes one."""

    class_name: str
    public: dict[str, Any]  # by the step that leads to each, such as .price
    private: dict[str, Any]
    cached: tuple[str, ...]  # the cached properties that have been worked out
    has_equality: bool  # its class has an == that may count other things
    visible: dict[str, Any]  # its text and its properties, for when that == cannot be asked

    def __repr__(self) -> str:
        return f"<{self.class_name}>"


@dataclasses.dataclass(frozen=True)
class Instant:
    """An item of a column that has a time zone. NumPy's own times have none."""

    in_utc: Any  # a datetime64

    def __repr__(self) -> str:
        return f"{self.in_utc} UTC"


def is_from(value: Any, module: str, *names: str) -> bool:
    library = sys.modules.get(module)
    return library is not None and isinstance(value, tuple(getattr(library, name, ()) for name in names))


def kind_of(value: Any) -> Kind:
    return _BUILT_IN_KINDS.get(type(value)) or _kind_by_its_classes(value)


_BUILT_IN_KINDS: dict[type, Kind] = {
    **dict.fromkeys((bool, int, float), "number"),
    **dict.fromkeys((str, bytes, type(None)), "exact"),
    **dict.fromkeys((list, tuple), "sequence"),
    dict: "mapping",
    State: "state",
    Instant: "time",
}


def _kind_by_its_classes(value: Any) -> Kind:
    # NumPy counts a duration as an integer, so times come before numbers.
    if isinstance(value, datetime.datetime) or is_from(value, "numpy", "datetime64", "timedelta64"):
        return "time"
    if isinstance(value, int | float | complex) or is_from(value, "numpy", "number", "bool_"):
        return "number"
    if isinstance(value, str | bytes | bytearray | Enum | type):
        return "exact"
    if dataclasses.is_dataclass(value) or hasattr(type(value), "__attrs_attrs__") or isinstance(value, SimpleNamespace):
        return "record"
    for kind, module, names in _LIBRARY_CLASSES:
        if is_from(value, module, *names):
            return kind
    if isinstance(value, Sequence | ValuesView | array.array):
        return "sequence"
    if isinstance(value, Mapping | Set):
        return "mapping" if isinstance(value, Mapping) else "set"
    if hasattr(type(value), "__array__") or hasattr(type(value), "tolist"):
        return "tensor"
    return "other" if defines_equality(value) else "object"


def defines_equality(value: Any) -> bool:
    return any("__eq__" in vars(each) for each in type(value).__mro__[:-1])


def has_its_own_equality(value: Any) -> bool:
    """Return whether someone wrote its ==, which is then not the one that a dataclass or a container is given."""
    code = getattr(type(value).__eq__, "__code__", None)
    return code is not None and not code.co_filename.startswith(("<string>", "<attrs", "<frozen"))


def fields_of(record: Any) -> dict[str, Any]:
    """Return the fields of a record that count when it is compared."""
    if isinstance(record, SimpleNamespace):
        return vars(record)
    if dataclasses.is_dataclass(record):
        names = [field.name for field in dataclasses.fields(record) if field.compare]
    else:
        names = [attribute.name for attribute in record.__attrs_attrs__ if attribute.eq]
    return {name: getattr(record, name, None) for name in names}
