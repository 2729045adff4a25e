"""How far apart two floats may be and still be the same."""

import math
import warnings
from contextlib import suppress
from numbers import Real
from typing import Any, Literal, NamedTuple

from maskbench.text.errors import ProblemError
from maskbench.text.wording import excerpt

Tolerance = float | tuple[float, float]  # relative, or relative and absolute
# Whether floats that differ could do so by rounding: they are near each other, or are even both next to zero.
Rounding = Literal["no", "near", "zero"]

_RELATIVE = 1e-9
_RELATIVE_IN_32_BITS = 1e-4
_PRINTED = 1e-6  # absolute or relative, as judges have it
_NOISE_SHARE = 1e-3
_MOST_LARGEST = 1000.0  # so that a sentinel such as 1e18 hides nothing
_NEAR = 1e-6
_NEXT_TO_ZERO, _NEXT_TO_ZERO_IN_32_BITS = 1e-12, 1e-6
_DIGITS_IF_NOT_ROUNDED = 14


class Single(float):
    """A float that was 32 bits wide before it was sent."""


class Printed(float):
    """A float that was read from text, and so may have been rounded."""


class Bounds(NamedTuple):
    relative: float
    absolute: float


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
    is_narrow = _is_narrow(got) or _is_narrow(expected)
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


def rounding_of(got: Any, expected: Any) -> Rounding:
    """Return whether rounding could explain the difference between two numbers, or two arrays of them."""
    sides = got, expected
    if not any(
        isinstance(each, float | complex) or (hasattr(each, "dtype") and each.dtype.kind in "fc") for each in sides
    ):
        return "no"

    def holds(test: Any) -> bool:
        return bool(test.all() if hasattr(test, "all") else test)

    zero = _NEXT_TO_ZERO_IN_32_BITS if any(map(_is_narrow, sides)) else _NEXT_TO_ZERO
    with suppress(OverflowError), warnings.catch_warnings(action="ignore"):
        if holds(abs(got) < zero) and holds(abs(expected) < zero):
            return "zero"
        if holds(abs(got - expected) < _NEAR * (1 + abs(expected))):
            return "near"
    return "no"


def is_narrow_dtype(dtype: Any) -> bool:
    return bool((dtype.kind == "f" and dtype.itemsize <= 4) or (dtype.kind == "c" and dtype.itemsize <= 8))


def _is_narrow(number: Any) -> bool:
    return isinstance(number, Single) or (hasattr(number, "dtype") and is_narrow_dtype(number.dtype))


def _is_whole(number: Any) -> bool:
    return isinstance(number, int) or (isinstance(number, float) and number.is_integer())
