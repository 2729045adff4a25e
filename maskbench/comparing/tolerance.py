"""How far apart two floats may be and still be the same."""

import math
import sys
from decimal import ROUND_CEILING, Context
from numbers import Real
from typing import Any, NamedTuple

from maskbench.text.errors import ProblemError
from maskbench.text.wording import excerpt

Tolerance = float | tuple[float, float]  # relative, or relative and absolute

_RELATIVE = 1e-9
_RELATIVE_IN_32_BITS = 1e-4
_PRINTED = 1e-6  # absolute or relative, as judges have it
_NOISE_SHARE = 1e-3
_MOST_LARGEST = 1000.0  # so that a sentinel such as 1e18 hides nothing
_WIDEST_SUGGESTED = 0.5  # a relative bound past this would pass nearly anything, so an absolute one is suggested
_NEXT_TO_ZERO, _NEXT_TO_ZERO_IN_32_BITS = 1e-12, 1e-6
_DIGITS_IF_NOT_ROUNDED = 14


class Single(float):
    """A float that was 32 bits wide before it was sent."""


class Printed(float):
    """A float that was read from text, and so may have been rounded."""


class Bounds(NamedTuple):
    relative: float
    absolute: float


class FloatGap(NamedTuple):
    """How far apart some floats are, as the least tolerances that would pass them all."""

    alone: float  # a relative bound that is given by itself
    pair: Bounds
    is_next_to_zero: bool  # as the results are that would be 0 but for rounding

    def joined(self, other: "FloatGap") -> "FloatGap":
        pair = Bounds(*map(max, self.pair, other.pair))
        return FloatGap(max(self.alone, other.alone), pair, self.is_next_to_zero and other.is_next_to_zero)

    @property
    def tolerance(self) -> str:
        """Return the least tolerance that would do, as it is written in Python."""
        if self.alone < _WIDEST_SUGGESTED:
            return _rounded_up(self.alone)
        return f"({_rounded_up(max(self.pair.relative, _RELATIVE))}, {_rounded_up(self.pair.absolute)})"


def _rounded_up(bound: float) -> str:
    """Write a bound to two figures. The last digit of a float is allowed for, so that the bound as written passes."""
    return f"{float(Context(2, ROUND_CEILING).create_decimal(bound * (1 + 1e-12))):g}"


def as_written(value: Any) -> Any:
    """Mark an answer as one that someone wrote down, whose short floats may have been rounded."""
    if isinstance(value, list):
        return [as_written(item) for item in value]
    return Printed(value) if isinstance(value, float) and len(repr(value)) < _DIGITS_IF_NOT_ROUNDED else value


def checked_tolerance(name: str, given: Any, place: str = "") -> Tolerance | None:
    if given is None:
        return None
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    for bound in given if is_pair else [given]:
        if not isinstance(bound, Real) or isinstance(bound, bool) or not 0 <= float(bound) < math.inf:
            wanted = "a relative bound such as 1e-6, or a pair of a relative and an absolute one"
            raise ProblemError(f"{name} must be {wanted}, not {excerpt(given)}", place)
    return (float(given[0]), float(given[1])) if is_pair else float(given)


def bounds_for(tolerance: Tolerance | None, largest: float, is_narrow: bool, is_printed: bool = False) -> Bounds:
    """Return how far two floats may differ.

    `largest` is the size of the largest item in the same array or list, which sets the noise allowed near zero.
    """
    if isinstance(tolerance, tuple):
        return Bounds(*tolerance)
    usual = _RELATIVE_IN_32_BITS if is_narrow else _PRINTED if is_printed else _RELATIVE
    relative = usual if tolerance is None else tolerance
    return Bounds(relative, relative if is_printed else _NOISE_SHARE * relative * min(largest, _MOST_LARGEST))


def are_same_numbers(got: Any, expected: Any, tolerance: Tolerance | None, largest: float) -> bool:
    """Return whether two of Python's or NumPy's integers, floats or complex numbers are the same."""
    is_narrow = _is_narrow(expected) or isinstance(got, Single)  # a judge's solution may answer in 32 bits
    is_printed = isinstance(got, Printed) or isinstance(expected, Printed)
    got, expected = (each.item() if hasattr(each, "item") else each for each in (got, expected))
    if got == expected or (got != got and expected != expected):
        return True
    if (isinstance(got, int) or isinstance(expected, int)) and _is_whole(got) and _is_whole(expected):
        return False
    bounds = bounds_for(tolerance, largest, is_narrow, is_printed)
    try:
        gap, size = abs(got - expected), max(abs(got), abs(expected))
    except OverflowError:  # an integer beyond any float
        return False
    return bool(gap < math.inf and gap <= max(bounds.relative * size, bounds.absolute))


def gap_between(got: Any, expected: Any, largest: float) -> FloatGap | None:
    """Return how far apart two numbers are, or None if no tolerance could make them the same."""
    if not are_same_numbers(got, expected, (0, sys.float_info.max), largest):
        return None
    is_narrow, is_printed = _is_narrow(expected), isinstance(got, Printed) or isinstance(expected, Printed)
    got, expected = complex(got), complex(expected)
    found = gap_of([gap := abs(got - expected)], [size := max(abs(got), abs(expected))], largest, is_narrow)
    return found._replace(alone=gap / max(size, 1)) if is_printed else found


def gap_of(gaps: Any, sizes: Any, largest: float, is_narrow: bool) -> FloatGap:
    """Return the tolerances that these gaps need. Each lies between two floats, the larger of which has that size."""
    import numpy as np

    gaps, sizes = np.asarray(gaps), np.asarray(sizes)
    alone = gaps / np.maximum(sizes, _NOISE_SHARE * min(largest, _MOST_LARGEST))
    is_near = gaps < _WIDEST_SUGGESTED * sizes
    pair = Bounds(float((gaps / sizes)[is_near].max(initial=0)), float(gaps[~is_near].max(initial=0)))
    zero = _NEXT_TO_ZERO_IN_32_BITS if is_narrow else _NEXT_TO_ZERO
    return FloatGap(float(alone.max()), pair, bool(sizes.max() < zero))


def is_narrow_dtype(dtype: Any) -> bool:
    return bool((dtype.kind == "f" and dtype.itemsize <= 4) or (dtype.kind == "c" and dtype.itemsize <= 8))


def _is_narrow(number: Any) -> bool:
    return isinstance(number, Single) or (hasattr(number, "dtype") and is_narrow_dtype(number.dtype))


def _is_whole(number: Any) -> bool:
    return isinstance(number, int) or (isinstance(number, float) and number.is_integer())
