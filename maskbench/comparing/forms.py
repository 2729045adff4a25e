"""What the strict level compares beside a value's content: its type, its dtype, its unit and the like."""

import datetime
from collections import defaultdict, deque
from decimal import Decimal
from typing import Any

from maskbench.comparing.kinds import LIBRARY_KINDS, Kind, State, is_from
from maskbench.text.describing import described


def difference_in_form(got: Any, expected: Any, kind: Kind) -> str:
    """Return how two values differ in form, or nothing if they do not. `kind` is that of the first."""
    ours, theirs = _type_name(got), _type_name(expected)
    if ours != theirs:
        # Callers cannot name a private class, so it may be renamed.
        are_private = all(name.rpartition(".")[2].startswith("_") for name in (ours, theirs))
        return "" if are_private else f"type {ours} against {theirs}"
    own_form, their_form = _form_of(got, kind), _form_of(expected, kind)
    for aspect, own in own_form.items():
        if own != (their := their_form.get(aspect)):
            shown = (each if aspect.endswith("dtype") else described(each) for each in (own, their))
            return "{} {} against {}".format(aspect, *shown)
    return ""


def _type_name(value: Any) -> str:
    """Return a name that tells one library's Series or bool from another's. A class may move to another module."""
    if type(value) is State:
        return value.class_name
    library = type(value).__module__.partition(".")[0]
    return f"{library}.{type(value).__name__}" if library in ("numpy", "pandas", "polars") else type(value).__name__


def _form_of(value: Any, kind: Kind) -> dict[str, Any]:
    if kind in LIBRARY_KINDS:
        return _form_in_a_library(value, kind)
    if isinstance(value, datetime.datetime | datetime.time) and value == value:  # pandas' NaT has no zone to ask for
        return {"time zone": value.tzinfo and str(value.tzinfo)}
    if isinstance(value, Decimal):
        return {"exponent": value.as_tuple().exponent}
    if isinstance(value, defaultdict):
        return {"default": getattr(value.default_factory, "__name__", None)}
    if isinstance(value, deque):
        return {"maxlen": value.maxlen}
    return {"typecode": value.typecode} if is_from(value, "array", "array") else {}


def _form_in_a_library(value: Any, kind: Kind) -> dict[str, Any]:
    if kind == "quantity":
        return {"unit": str(value.unit if is_from(value, "astropy.units", "Quantity") else value.units)}
    if kind == "frame":  # each of its columns is compared as a column
        return {"name of its columns": list(value.columns.names)} if is_from(value, "pandas", "DataFrame") else {}
    dtype: Any = value.type if is_from(value, "pyarrow", "Array", "ChunkedArray") else getattr(value, "dtype", None)
    form: dict[str, Any] = {"dtype": str(dtype)}
    if is_from(dtype, "pandas", "CategoricalDtype"):
        form["categories"] = list(dtype.categories), dtype.ordered
    if is_from(value, "pandas", "Index"):
        return form | {"name": list(value.names), "frequency": getattr(value, "freqstr", None)}
    return form | {"name": value.name} if kind in ("column", "labelled") and hasattr(value, "name") else form
