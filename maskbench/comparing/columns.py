"""Compare values that may have missing items: masked arrays, and the columns of pandas, polars and Arrow."""

import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from maskbench.comparing.kinds import Instant, is_from
from maskbench.comparing.tally import Counterparts, Tally
from maskbench.text.describing import described


class Column(NamedTuple):
    """Holds items at their full width and precision: in an array if NumPy can hold them, and otherwise in a list."""

    items: Any  # what stands at a missing place means nothing
    missing: Any  # an array of booleans
    tells_nan_from_missing: bool = True  # pandas and plain arrays do not
    has_a_zone: bool = False  # its items are then in UTC


def compare_columns(pair: Counterparts, tally: Tally) -> Iterator[Counterparts]:
    """Compare two columns, or one with an array or a list: first where items are missing, and then the rest."""
    if _compare_in_polars(pair, tally):
        return
    got, expected = _column_of(pair.got), _column_of(pair.expected)
    if got.missing.shape != expected.missing.shape:
        tally.note_different(pair, f"shape {got.missing.shape} against {expected.missing.shape}")
        return
    if not (got.tells_nan_from_missing and expected.tells_nan_from_missing):
        got, expected = (each._replace(missing=each.missing | _nans_in(each.items)) for each in (got, expected))
    if (lone := got.missing != expected.missing).any():
        index = np.unravel_index(lone.argmax(), lone.shape)
        shown = ("missing" if each.missing[index] else described(_item_at(each, index)) for each in (got, expected))
        place = pair.part(f"[{', '.join(map(str, index))}]", None, None)
        tally.note_same(lone.size - lone.sum())
        tally.note_different(place, " against ".join(shown), int(lone.sum()))
        return
    if _are_arrays_of_one_kind(got, expected) or got.missing.ndim != 1:
        filled = [np.where(each.missing, np.zeros((), each.items.dtype), each.items) for each in (got, expected)]
        yield pair.part("", filled[0], filled[1])
    else:
        listed = [[_item_at(each, (row,)) for row in range(len(each.items))] for each in (got, expected)]
        yield pair.part("", listed[0], listed[1])


def _compare_in_polars(pair: Counterparts, tally: Tally) -> bool:
    """Have polars compare two series that are of one dtype and hold no floats. Return whether it could."""
    got, expected = pair.got, pair.expected
    if not (is_from(got, "polars", "Series") and is_from(expected, "polars", "Series")):
        return False
    is_inexact = "Float" in str(got.dtype) or "Object" in str(got.dtype)
    if got.dtype != expected.dtype or len(got) != len(expected) or is_inexact:
        return False
    differing = got.ne_missing(expected).arg_true()
    tally.note_same(len(got) - len(differing))
    if len(differing):
        first = differing[0]
        items = [each[first : first + 1] for each in (got, expected)]
        shown = [described(_item_at(_column_of(each), (0,))) for each in items]
        if shown[0] == shown[1]:  # Python's values hold less than polars' own
            shown = [described(each.to_physical().to_list()[0]) for each in items]
        tally.note_different(pair.part(f"[{first}]", None, None), " against ".join(shown), len(differing))
    return True


def _are_arrays_of_one_kind(got: Column, expected: Column) -> bool:
    if isinstance(got.items, list) or isinstance(expected.items, list) or got.has_a_zone != expected.has_a_zone:
        return False
    kinds = {got.items.dtype.kind, expected.items.dtype.kind}
    return kinds <= set("biufc") or kinds in ({"M"}, {"m"})


def _item_at(column: Column, index: tuple[Any, ...]) -> Any:
    if column.missing[index]:
        return None
    item = column.items[index[0] if isinstance(column.items, list) else index]
    return Instant(item) if column.has_a_zone else item


def _nans_in(items: Any) -> Any:
    if isinstance(items, np.ndarray) and items.dtype.kind != "O":
        return items != items
    flat = items if isinstance(items, list) else items.flat
    found = [item is None or (isinstance(item, float | np.floating) and item != item) for item in flat]
    return np.array(found, bool).reshape(-1 if isinstance(items, list) else items.shape)


def _column_of(value: Any) -> Column:
    if is_from(value, "polars", "Series"):
        return _of_polars(value)
    if is_from(value, "pyarrow", "Array", "ChunkedArray"):
        return _of_arrow(value)
    if is_from(value, "numpy.ma", "MaskedArray"):
        return Column(np.asarray(value.data), np.ma.getmaskarray(value))
    if isinstance(value, np.ndarray):
        return Column(np.asarray(value), np.zeros(value.shape, bool), tells_nan_from_missing=False)
    if hasattr(value, "isna"):
        return _of_pandas(value)._replace(tells_nan_from_missing=False)
    pandas = sys.modules.get("pandas")
    missing = [item is None or (pandas is not None and (item is pandas.NA or item is pandas.NaT)) for item in value]
    return Column(list(value), np.array(missing, bool))


def _of_pandas(value: Any) -> Column:
    if is_from(value, "pandas", "MultiIndex"):
        return Column(value.to_list(), np.zeros(len(value), bool))
    series = sys.modules["pandas"].Series(value, dtype=value.dtype, copy=False)
    missing, dtype = series.isna().to_numpy(), series.dtype
    if is_from(dtype, "pandas", "ArrowDtype"):
        return _of_arrow(series.array.__arrow_array__())
    if is_from(dtype, "pandas", "DatetimeTZDtype"):
        return Column(series.dt.tz_convert(None).to_numpy(), missing, has_a_zone=True)
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return Column(series.to_numpy(), missing)
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):  # one of the nullable dtypes
        return Column(series.to_numpy(dtype.numpy_dtype, na_value=0), missing)
    return Column(list(series.array), missing)


def _of_polars(series: Any) -> Column:
    pl, dtype, missing = sys.modules["polars"], series.dtype, series.is_null().to_numpy()
    if dtype.is_float() or (dtype.is_integer() and "128" not in str(dtype)):  # NumPy has no integers that wide
        return Column(series.fill_null(0).to_numpy(), missing)
    if dtype in (pl.Datetime, pl.Duration):  # Python's own would lose the nanoseconds
        return Column(series.to_numpy(), missing, has_a_zone=bool(getattr(dtype, "time_zone", None)))
    if dtype == pl.Struct:
        return Column(_as_rows({each.name: _of_polars(each) for each in series.struct.unnest()}), missing)
    return Column(list(series), missing)  # where a list is a series of its own


def _of_arrow(array: Any) -> Column:
    pa, kind = sys.modules["pyarrow"], array.type
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    missing = array.is_null().to_numpy(zero_copy_only=False)
    if pa.types.is_floating(kind) or pa.types.is_integer(kind):
        return Column((array.fill_null(0) if array.null_count else array).to_numpy(), missing)
    if pa.types.is_timestamp(kind) or pa.types.is_duration(kind):
        return Column(array.to_numpy(zero_copy_only=False), missing, has_a_zone=bool(getattr(kind, "tz", None)))
    if pa.types.is_struct(kind):
        fields = zip(kind, array.flatten(), strict=True)
        return Column(_as_rows({field.name: _of_arrow(each) for field, each in fields}), missing)
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return Column([each.values for each in array], missing)
    return Column(array.to_pylist(), missing)


def _as_rows(fields: dict[str, Column]) -> list[dict[str, Any]]:
    count = max((len(each.items) for each in fields.values()), default=0)
    return [{name: _item_at(each, (row,)) for name, each in fields.items()} for row in range(count)]
