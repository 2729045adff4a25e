"""Compare two values of which one at least is a library's: an array, a table, a tensor or a quantity."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from maskbench.comparing.arrays import array_and_sequence, compare_arrays, compare_sparse_matrices
from maskbench.comparing.columns import compare_columns
from maskbench.comparing.kinds import Kind, is_from, kind_of
from maskbench.comparing.tally import Counterparts, Tally


def compare_library_values(pair: Counterparts, kinds: tuple[Kind, Kind], tally: Tally) -> Iterable[Counterparts]:
    """Compare the two values as far as their libraries are needed. Return the parts that are still to be compared."""
    if "quantity" in kinds and {"sequence", "tensor", "labelled"}.isdisjoint(kinds):
        return _quantities(pair, kinds, tally)
    if kinds == ("sparse", "sparse"):
        return compare_sparse_matrices(pair, tally)
    if kinds == ("labelled", "labelled"):
        return _labelled_arrays(pair, tally)
    got, expected = _plainer(pair.got, kinds[1]), _plainer(pair.expected, kinds[0])
    if got is not pair.got or expected is not pair.expected:
        return [pair.part("", got, expected, pair.largest)]
    if not set(kinds) <= {"frame", "column", "array", "sequence"}:
        tally.note_different(pair)
        return ()
    if "frame" in kinds:
        return _frames(pair, kinds, tally)
    has_a_mask = any(is_from(each, "numpy.ma", "MaskedArray") for each in (got, expected))
    if "column" in kinds or (has_a_mask and (kinds[0] == kinds[1] or np.ndim(_array_in(pair)) == 1)):
        return _columns(pair, tally)
    return compare_arrays(pair, tally) if kinds[0] == kinds[1] else [array_and_sequence(pair)]


def _array_in(pair: Counterparts) -> Any:
    return pair.got if isinstance(pair.got, np.ndarray) else pair.expected


def _plainer(value: Any, other_kind: Kind) -> Any:
    """Return the value as a plain array or an item, if that loses nothing which the other value could have."""
    kind = kind_of(value)
    if kind == "quantity" and other_kind == "sequence":
        return list(value) if np.ndim(value) else str(value)
    if kind == "sparse":
        return value.toarray()
    if is_from(value, "astropy.table", "Table"):
        return dict(value.columns)
    if is_from(value, "astropy.table", "Column", "MaskedColumn"):
        return value.data if value.unit is None else value.quantity
    if kind == "labelled" and is_from(value, "xarray", "DataArray"):
        return value.to_pandas() if value.ndim in (1, 2) and value.indexes else value.data
    if kind in ("tensor", "labelled"):
        value = value.detach().cpu() if is_from(value, "torch", "Tensor") else value
        return np.asarray(value) if hasattr(type(value), "__array__") else value.tolist()
    if kind != "array":
        return value
    if is_from(value, "numpy.ma", "MaskedArray"):
        is_masked_item = value.ndim == 0 and np.ma.is_masked(value)
        return value.tolist() if value.dtype.names or is_masked_item else value if value.ndim else value[()]
    return value.tolist() if isinstance(value, np.void) else value[()] if value.ndim == 0 else np.asarray(value)


def _quantities(pair: Counterparts, kinds: tuple[Kind, Kind], tally: Tally) -> Iterator[Counterparts]:
    """Compare two quantities of pint or Astropy in the expected one's unit. A plain number has no unit."""
    model = pair.expected if kinds[1] == "quantity" else pair.got
    try:
        if is_from(model, "astropy.units", "Quantity"):
            scales = sys.modules["astropy.units"].temperature()
            amounts = [type(model)(each).to_value(model.unit, scales) for each in (pair.got, pair.expected)]
        else:
            amounts = [type(model)(each).m_as(model.units) for each in (pair.got, pair.expected)]
    except (TypeError, ValueError):  # as the errors of conversion are, in pint and in Astropy
        tally.note_different(pair)
    else:
        yield pair.part("", *amounts)


def _labelled_arrays(pair: Counterparts, tally: Tally) -> Iterator[Counterparts]:
    """Compare what xarray's `equals` does, or at the strict level what its `identical` does."""

    def parts(value: Any) -> dict[str, Any]:
        own = value.data_vars if is_from(value, "xarray", "Dataset") else {"values": value}
        variables = {**own, **dict(sorted(value.coords.items(), key=str))}
        return {name: (each.dims, each.data) for name, each in variables.items()}

    yield pair.part("", parts(pair.got), parts(pair.expected))
    if tally.rules.is_strict:
        yield pair.part(".attrs", pair.got.attrs, pair.expected.attrs)


def _columns(pair: Counterparts, tally: Tally) -> Iterator[Counterparts]:
    if is_from(pair.got, "pandas", "Series") and is_from(pair.expected, "pandas", "Series"):
        yield _indexes(pair)
    yield from compare_columns(pair, tally)


def _indexes(pair: Counterparts) -> Counterparts:
    """Return the labels of two pandas objects. As in pandas' own tests, a RangeIndex is just an index of integers."""
    pandas = sys.modules["pandas"]
    indexes = (
        pandas.Index(index.to_numpy(), name=index.name) if isinstance(index, pandas.RangeIndex) else index
        for index in (pair.got.index, pair.expected.index)
    )
    return pair.part(".index", *indexes)


def _frames(pair: Counterparts, kinds: tuple[Kind, Kind], tally: Tally) -> Iterator[Counterparts]:
    """Compare a frame column by column. Its labels count only beside another frame's."""
    got, expected = pair.got, pair.expected
    frame = expected if kinds[1] == "frame" else got
    shapes = [_shape_of(each, frame.shape[1]) for each in (got, expected)]
    if shapes[0] != shapes[1]:
        tally.note_different(pair, f"shape {shapes[0]} against {shapes[1]}")
        return
    if is_from(got, "pandas", "DataFrame") and is_from(expected, "pandas", "DataFrame"):
        yield _indexes(pair)
    if kinds[0] == kinds[1]:
        yield pair.part(".columns", _column_names(got), _column_names(expected))
    for place, name in enumerate(_column_names(frame)):
        step = f'["{name}"]' if isinstance(name, str) else f"[{name}]"
        yield pair.part(step, _column_at(got, place), _column_at(expected, place))


def _shape_of(table: Any, usual_width: int) -> tuple[int, ...]:
    if hasattr(table, "shape"):
        return tuple(table.shape)
    if not all(kind_of(row) in ("sequence", "array") for row in table):
        return (len(table),)
    return len(table), next((len(row) for row in table if len(row) != usual_width), usual_width)


def _column_names(frame: Any) -> list[Any]:
    return list(frame.column_names if is_from(frame, "pyarrow", "Table", "RecordBatch") else frame.columns)


def _column_at(table: Any, place: int) -> Any:
    if is_from(table, "pandas", "DataFrame"):
        return table.iloc[:, place].array
    if is_from(table, "pyarrow", "Table", "RecordBatch"):
        return table.column(place)
    return table[:, place] if hasattr(table, "shape") else [row[place] for row in table]
