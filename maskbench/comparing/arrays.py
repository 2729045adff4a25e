"""Compare NumPy's arrays, SciPy's sparse matrices, and the frames and series of pandas and polars."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from maskbench.comparing.kinds import Kind, is_from, kind_of
from maskbench.comparing.tally import Counterparts, Tally
from maskbench.comparing.tolerance import Bounds, bounds_for, is_narrow_dtype, rounding_of

_AT_A_TIME = 1 << 18  # items, so that comparing takes little memory
_NUMBERS = "biufc"


def compare_library_values(pair: Counterparts, kinds: tuple[Kind, Kind], tally: Tally) -> Iterable[Counterparts]:
    """Compare two values, at least one of a library. Return the parts that are still to be compared."""
    if kinds == ("table", "table"):
        return _tables(pair, tally)
    if kinds == ("sparse", "sparse"):
        return _sparse_matrices(pair, tally)
    got, expected = _plainer(pair.got), _plainer(pair.expected)
    if got is not pair.got or expected is not pair.expected:
        return [pair.part("", got, expected, pair.largest)]
    if kinds == ("array", "array"):
        return _arrays(pair, tally)
    if "sequence" in kinds:
        return [_array_and_sequence(pair)]
    tally.note_different(pair)
    return ()


def _plainer(value: Any) -> Any:
    """Return a table without its labels, which do not count beside a value that has none."""
    if (kind := kind_of(value)) == "table":
        return value.to_numpy() if len(value.shape) == 2 else _column(value)
    if kind == "sparse":
        return value.toarray()
    if kind != "array":
        return value
    if isinstance(value, np.void) or is_from(value, "numpy.ma", "MaskedArray"):
        return value.tolist()  # where what is masked is None
    return value[()] if value.ndim == 0 else np.asarray(value)


def _array_and_sequence(pair: Counterparts) -> Counterparts:
    array, items = (pair.got, pair.expected) if isinstance(pair.got, np.ndarray) else (pair.expected, pair.got)
    largest = max(pair.largest if pair.is_array else 0, _largest(array) if array.dtype.kind in "fc" else 0)
    types = set(map(type, items))
    is_exact_in_an_array = types == {float} or (types == {int} and max(map(abs, items)) < 2**63)
    if array.ndim == 1 and is_exact_in_an_array:
        return Counterparts(np.asarray(pair.got), np.asarray(pair.expected), "", pair, largest, is_array=True)
    as_lists = [list(side) if side is array else side for side in (pair.got, pair.expected)]
    return Counterparts(as_lists[0], as_lists[1], "", pair, largest, is_array=True)


def _arrays(pair: Counterparts, tally: Tally) -> Iterator[Counterparts]:
    got, expected = pair.got, pair.expected
    if got.shape != expected.shape:
        tally.note_different(pair, f"shape {got.shape} against {expected.shape}")
    elif got.dtype.names and got.dtype.names == expected.dtype.names:
        yield from (pair.part(f'["{name}"]', got[name], expected[name]) for name in got.dtype.names)
    elif got.dtype.names and expected.dtype.names:
        tally.note_different(pair, f"fields {got.dtype.names} against {expected.dtype.names}")
    elif (differing := _differing_items(pair, tally)) is None:
        yield pair.part("", list(got), list(expected))
    else:
        _note_items(pair, tally, differing, lambda flat: np.unravel_index(flat, got.shape))


def _note_items(pair: Counterparts, tally: Tally, differing: Any, index_of: Callable[[Any], tuple[Any, ...]]) -> None:
    """Note the items that differ. `index_of` gives the index to show for a place in `differing`."""
    count = int(np.count_nonzero(differing))
    tally.note_same(differing.size - count)
    if count:
        first = differing.argmax()
        step = f"[{', '.join(map(str, index_of(first)))}]"
        rounding = rounding_of(pair.got.flat[differing], pair.expected.flat[differing])
        tally.note_different(pair.part(step, pair.got.flat[first], pair.expected.flat[first]), "", count, rounding)


def _differing_items(pair: Counterparts, tally: Tally) -> Any:
    """Return a flat array of booleans, or None if the items must be compared one by one."""
    got, expected = pair.got.reshape(-1), pair.expected.reshape(-1)
    kinds = {got.dtype.kind, expected.dtype.kind}
    if kinds <= set("biu") or kinds in ({"U"}, {"S"}):
        return got != expected
    if kinds in ({"M"}, {"m"}) and got.dtype == expected.dtype:
        return got.view(np.int64) != expected.view(np.int64)
    if not kinds <= set(_NUMBERS):
        return None
    differing = np.zeros(got.size, bool)
    largest = max(_largest(got), _largest(expected), pair.largest if pair.is_array else 0)
    bounds = bounds_for(tally.tolerance, largest, is_narrow_dtype(got.dtype) or is_narrow_dtype(expected.dtype))
    for start in range(0, got.size, _AT_A_TIME):
        part = slice(start, start + _AT_A_TIME)
        if got.dtype != expected.dtype or not np.array_equal(got[part], expected[part]):
            differing[part] = ~_are_close(got[part], expected[part], bounds)
    return differing


def _largest(array: Any) -> float:
    flat = array.reshape(-1)
    parts = (np.abs(flat[start : start + _AT_A_TIME]) for start in range(0, flat.size, _AT_A_TIME))
    return max((float(np.fmax.reduce(part, initial=0)) for part in parts), default=0)


@np.errstate(all="ignore")
def _are_close(got: Any, expected: Any, bounds: Bounds) -> Any:
    """Do for arrays what `are_same_numbers` does for numbers."""
    wide = np.result_type(got, expected, np.float64)
    a, b = got.astype(wide), expected.astype(wide)
    gap, allowed = np.abs(a - b), np.maximum(bounds.relative * np.maximum(np.abs(a), np.abs(b)), bounds.absolute)
    are_close = (a == b) | (np.isnan(a) & np.isnan(b)) | (np.isfinite(gap) & (gap <= allowed))
    for integers, floats in ((got, expected), (expected, got)):
        if integers.dtype.kind in "biu" and floats.dtype.kind == "f":
            are_equal = (a == b) & (floats.astype(integers.dtype) == integers)
            are_close = np.where(floats == np.floor(floats), are_equal, are_close)
    return are_close


def _sparse_matrices(pair: Counterparts, tally: Tally) -> Iterable[Counterparts]:
    """Compare sparse matrices, only at the places where either has a value."""
    if pair.got.shape != pair.expected.shape:
        tally.note_different(pair, f"shape {pair.got.shape} against {pair.expected.shape}")
        return ()
    sides = [side.tocoo(copy=True) for side in (pair.got, pair.expected)]
    for side in sides:
        side.sum_duplicates()
    places = [np.ravel_multi_index(side.coords, side.shape) for side in sides]
    filled = np.union1d(*places)
    values = [np.zeros(filled.size, side.dtype) for side in sides]
    for side, own_places, spread in zip(sides, places, values, strict=True):
        spread[np.searchsorted(filled, own_places)] = side.data
    dense = pair.part("", values[0], values[1])
    _note_items(dense, tally, _differing_items(dense, tally), lambda at: np.unravel_index(filled[at], pair.got.shape))
    return ()


def _tables(pair: Counterparts, tally: Tally) -> Iterator[Counterparts]:
    """Compare tables by their labels and their order. A series' name and a column's dtype do not count."""
    got, expected = pair.got, pair.expected
    if got.shape != expected.shape:
        tally.note_different(pair, f"shape {got.shape} against {expected.shape}")
        return
    if type(got) is type(expected) and got.equals(expected) and not _may_hide_a_difference(got, expected):
        tally.note_same(int(np.prod(got.shape)))
        return
    if all(is_from(side, "pandas", "Series", "DataFrame") for side in (got, expected)):
        yield pair.part(".index", got.index, expected.index)
    if len(got.shape) == 1:
        yield pair.part("", _column(got), _column(expected))
        return
    yield pair.part(".columns", list(got.columns), list(expected.columns))
    for place, name in enumerate(expected.columns):
        columns = (each.iloc[:, place] if hasattr(each, "iloc") else each[:, place] for each in (got, expected))
        yield pair.part(f'["{name}"]' if isinstance(name, str) else f"[{name}]", *map(_column, columns))


def _may_hide_a_difference(got: Any, expected: Any) -> bool:
    """Return whether polars's own comparison cannot be trusted here.

    polars finds a duration equal to an integer, or to the same count of another unit.
    """
    return is_from(got, "polars", "DataFrame", "Series") and _dtypes(got) != _dtypes(expected)


def _dtypes(table: Any) -> list[Any]:
    return list(table.dtypes) if len(table.shape) == 2 else [table.dtype]


def _column(series: Any) -> Any:
    """Return a series as an array if NumPy can hold it exactly, and otherwise as a list."""
    if is_from(series, "polars", "Series"):
        has_numbers = series.dtype.is_float() or series.dtype.is_integer()
        return series.to_numpy() if has_numbers and not series.null_count() else series.to_list()
    if isinstance(series.dtype, np.dtype) and series.dtype.kind != "O":
        return series.to_numpy()
    if is_from(series, "pandas", "MultiIndex"):
        return series.to_list()
    # pandas marks what is missing as None, NaN, NaT or NA, by the column's dtype.
    return [np.nan if is_missing else item for item, is_missing in zip(series.to_list(), series.isna(), strict=True)]
