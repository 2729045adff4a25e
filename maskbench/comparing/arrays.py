"""Compare NumPy's arrays and SciPy's sparse matrices."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from maskbench.comparing.tally import Counterparts, Tally
from maskbench.comparing.tolerance import Bounds, FloatGap, bounds_for, gap_of, is_narrow_dtype

_AT_A_TIME = 1 << 18  # items, so that comparing takes little memory
_NUMBERS = "biufc"


def array_and_sequence(pair: Counterparts) -> Counterparts:
    """Return an array and a list as two of one kind."""
    array, items = (pair.got, pair.expected) if isinstance(pair.got, np.ndarray) else (pair.expected, pair.got)
    largest = max(pair.largest if pair.is_array else 0, _largest(array) if array.dtype.kind in "fc" else 0)
    types = set(map(type, items))
    is_exact_in_an_array = types == {float} or (types == {int} and max(map(abs, items)) < 2**63)
    if array.ndim == 1 and is_exact_in_an_array:
        return pair.part("", np.asarray(pair.got), np.asarray(pair.expected), largest, is_array=True)
    as_lists = [list(side) if side is array else side for side in (pair.got, pair.expected)]
    return pair.part("", as_lists[0], as_lists[1], largest, is_array=True)


def compare_arrays(pair: Counterparts, tally: Tally) -> Iterator[Counterparts]:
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
        gap = _gap_between(pair.got.flat[differing], pair.expected.flat[differing], _largest_in(pair))
        tally.note_different(pair.part(step, pair.got.flat[first], pair.expected.flat[first]), "", count, gap)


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
    bounds = bounds_for(tally.rules.tolerance, _largest_in(pair), is_narrow_dtype(expected.dtype))
    for start in range(0, got.size, _AT_A_TIME):
        part = slice(start, start + _AT_A_TIME)
        if got.dtype != expected.dtype or not np.array_equal(got[part], expected[part]):
            differing[part] = ~_are_close(got[part], expected[part], bounds)
    return differing


@np.errstate(all="ignore")
def _gap_between(got: Any, expected: Any, largest: float) -> FloatGap | None:
    """Return how far apart these differing items are, or None if no tolerance could make them all the same."""
    kinds = {got.dtype.kind, expected.dtype.kind}
    if not kinds <= set(_NUMBERS) or kinds <= set("biu"):
        return None
    if not _are_close(got, expected, Bounds(0, np.inf)).all():
        return None
    wide = np.result_type(got, expected, np.float64)
    a, b = got.astype(wide), expected.astype(wide)
    return gap_of(np.abs(a - b), np.maximum(np.abs(a), np.abs(b)), largest, is_narrow_dtype(expected.dtype))


def _largest_in(pair: Counterparts) -> float:
    sides = (each for each in (pair.got, pair.expected) if each.dtype.kind in _NUMBERS)
    return max([*map(_largest, sides), pair.largest if pair.is_array else 0])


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


def compare_sparse_matrices(pair: Counterparts, tally: Tally) -> Iterable[Counterparts]:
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
