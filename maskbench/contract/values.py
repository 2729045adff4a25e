"""The types of arguments and answers: numbers, booleans, text, and lists and tuples of those to any depth."""

import json
import math
import numbers
import operator
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat
from typing import Any, Literal

from maskbench.comparing.tolerance import Printed, Single
from maskbench.contract.resources import OutOfRange
from maskbench.text.errors import BadInput
from maskbench.text.tokens import parse_float, parse_integer
from maskbench.text.wording import excerpt

Args = tuple[Any, ...]
Dialect = Literal["python", "numpy", "cython"]

_MOST_ITEMS_TO_COPY = 1024


class ValueType:
    """Any Python value. The subclasses are the types that can also be read from text and sent to other languages."""

    def validate(self, name: str, value: Any) -> Any:
        """Return the value in its plain form, or as an array of this type's own dtype.

        Raise BadInput if it is not valid.
        """
        return value

    def holds(self, value: Any) -> bool:
        """Return whether the value is built of exactly Python's own types for this one. Bounds are not checked."""
        return True

    def from_text(self, name: str, token: str) -> Any:
        """Read one value that is not a list."""
        return token

    def from_json(self, name: str, data: Any) -> Any:
        """Read a value from parsed JSON. Numbers and booleans may come in quotes."""
        return self.from_text(name, data) if isinstance(data, str) else self.validate(name, data)

    def as_array(self, value: Any) -> Any:
        """Return the value in the form that NumPy, Numba and Cython variants get."""
        return value

    def for_python(self, value: Any) -> Any:
        """Return the form that plain Python gets, which has tuples where the annotation has."""
        return value

    def with_floats(self, answer: Any) -> Any:
        """Turn a whole number into a float where one is due, since some languages write it so."""
        return answer

    @property
    def has_floats(self) -> bool:
        return False

    def order(self, value: Any) -> Any:
        """Return a sort key that puts simpler values first."""
        return 0

    def dtype(self) -> str | None:
        return None

    def annotation(self, dialect: Dialect = "python") -> str:
        return "object"


@dataclass(frozen=True)
class Integer(ValueType):
    low: int | None = None
    high: int | None = None

    def validate(self, name: str, value: Any) -> int:
        if type(value) is not int:
            is_boolean = type(value).__name__ in ("bool", "bool_")
            try:
                number = int(value) if is_boolean else operator.index(value)
            except TypeError:
                number = None
            if number is None or (is_boolean and not self.is_bit):
                raise BadInput(f"{name} must be {'0 or 1' if self.is_bit else 'a whole number'}, not {excerpt(value)}")
            value = number
        if not self.covers(value, value):
            raise BadInput(f"{name} must {self._requirement(value)}, but is {excerpt(value)}")
        return int(value)

    def _requirement(self, value: int) -> str:
        if self.is_bit:
            return "be 0 or 1"
        if self.low is not None and value < self.low:
            return "not be negative" if self.low == 0 else f"be at least {self.low:,}"
        return "fit in 64 bits" if self.high in (2**63 - 1, 2**64 - 1) else f"be at most {self.high:,}"

    @property
    def is_bit(self) -> bool:
        return (self.low, self.high) == (0, 1)

    def covers(self, least: int, greatest: int) -> bool:
        return (self.low is None or self.low <= least) and (self.high is None or greatest <= self.high)

    def holds(self, value: Any) -> bool:
        return type(value) is int

    def from_text(self, name: str, token: str) -> int:
        if self.is_bit and token.lower() in ("true", "false"):
            return int(token.lower() == "true")
        return self.validate(name, parse_integer(name, token, self.high) if token else token)

    def order(self, value: int) -> Any:
        return abs(value), value < 0

    def dtype(self) -> str:
        """Return the narrowest dtype that holds every allowed value, or else int64."""
        for bits in (8, 16, 32, 64) if self.low is not None and self.high is not None else ():
            assert self.low is not None and self.high is not None
            if self.low >= 0 and self.high < 2**bits:
                return f"uint{bits}"
            if -(2 ** (bits - 1)) <= self.low and self.high < 2 ** (bits - 1):
                return f"int{bits}"
        return "int64"

    def annotation(self, dialect: Dialect = "python") -> str:
        return f"{self.dtype()}_t" if dialect == "cython" else "int"


@dataclass(frozen=True)
class Float(ValueType):
    def validate(self, name: str, value: Any) -> float:
        if isinstance(value, Single | Printed):
            return value
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            with suppress(OverflowError):
                return float(value)
        raise BadInput(f"{name} must be a number, not {excerpt(value)}")

    def holds(self, value: Any) -> bool:
        return type(value) in (float, Single, Printed)

    def from_text(self, name: str, token: str) -> float:
        return parse_float(name, token)

    def with_floats(self, answer: Any) -> Any:
        return float(answer) if type(answer) is int and abs(answer) <= sys.float_info.max else answer

    @property
    def has_floats(self) -> bool:
        return True

    def order(self, value: float) -> Any:
        return math.inf if math.isnan(value) else abs(value), value < 0

    def dtype(self) -> str:
        return "float64"

    def annotation(self, dialect: Dialect = "python") -> str:
        return "double" if dialect == "cython" else "float"


@dataclass(frozen=True)
class Boolean(ValueType):
    def validate(self, name: str, value: Any) -> bool:
        if type(value).__name__ not in ("bool", "bool_", "int") or value not in (0, 1):
            raise BadInput(f"{name} must be true or false, not {excerpt(value)}")
        return bool(value)

    def holds(self, value: Any) -> bool:
        return type(value) is bool

    def from_text(self, name: str, token: str) -> bool:
        words = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
        return self.validate(name, words.get(token.strip().strip('"').lower(), token))

    def order(self, value: bool) -> Any:
        return value

    def dtype(self) -> str:
        return "uint8"

    def annotation(self, dialect: Dialect = "python") -> str:
        return "bint" if dialect == "cython" else "bool"


@dataclass(frozen=True)
class Text(ValueType):
    def validate(self, name: str, value: Any) -> str:
        if not isinstance(value, str):
            raise BadInput(f"{name} must be a string, not {excerpt(value)}")
        return str(value)

    def holds(self, value: Any) -> bool:
        return type(value) is str

    def from_text(self, name: str, token: str) -> str:
        """Bare, or in quotes as JSON writes it."""
        token = token.strip()
        try:
            return str(json.loads(token)) if token.startswith('"') else token
        except json.JSONDecodeError:
            return token

    def from_json(self, name: str, data: Any) -> str:
        return self.validate(name, data)

    def order(self, value: str) -> Any:
        return len(value), value

    def annotation(self, dialect: Dialect = "python") -> str:
        return "str"


@dataclass(frozen=True)
class ListOf(ValueType):
    item: ValueType
    longest: int | None = None
    may_be_empty: bool = True
    rectangular: bool = False  # its items are rows of one length
    square: bool = False  # its items are rows, each as long as it is

    @cached_property
    def depth(self) -> int:
        return 1 + self.item.depth if isinstance(self.item, ListOf) else 1

    @cached_property
    def leaf(self) -> ValueType:
        """Return the type of the innermost items."""
        return self.item.leaf if isinstance(self.item, ListOf) else self.item

    def validate(self, name: str, value: Any) -> Any:
        if type(value) is not list:
            if (array := self._valid_array(value)) is not None:
                return array
            value = value.tolist() if hasattr(value, "tolist") else value
            if not isinstance(value, list | tuple | range):
                raise BadInput(f"{name} must be a list, not {excerpt(value)}")
        self.require_length(name, len(value))
        if type(value) is list and self._holds_valid_items(value):
            return value
        items = [self.item.validate(f"{name}[{index}]", item) for index, item in enumerate(value)]
        for index, item in enumerate(items if self.rectangular or self.square else []):
            if len(item) != len(items[0]):
                raise BadInput(f"{name} is ragged: {name}[{index}] has length {len(item)}, not {len(items[0])}")
        if self.square and items and len(items[0]) != len(items):
            raise BadInput(f"{name} must be square, but is {len(items):,} x {len(items[0]):,}")
        return [as_lists(item) for item in items]

    def require_length(self, name: str, length: int, unit: str = "") -> None:
        if not length and not self.may_be_empty:
            raise BadInput(f"{name} is empty")
        if self.longest is not None and length > self.longest:
            raise BadInput(f"{name} has more than {self.longest} {unit or ('rows' if self.depth > 1 else 'items')}")

    def _holds_valid_items(self, items: list[Any]) -> bool:
        """Decide the common cases, without a Python call for each item."""
        kind, types = self.item, set(map(type, items))
        if isinstance(kind, Integer):
            return types == {int} and kind.covers(min(items), max(items))
        return (isinstance(kind, Text) and types == {str}) or (isinstance(kind, Float) and types == {float})

    def _valid_array(self, value: Any) -> Any:
        """Return the array in this type's dtype, copied only if it must be, or None if it is no valid array."""
        np, leaf = sys.modules.get("numpy"), self.leaf
        if np is None or type(value) not in (np.ndarray, np.memmap) or not isinstance(leaf, Integer):
            return None
        if value.ndim != self.depth or not value.size or value.dtype.kind not in ("iub" if leaf.is_bit else "iu"):
            return None
        if self.square and value.shape[0] != value.shape[1]:
            return None
        level: Any = self
        for length in value.shape:
            level.require_length("the array", length)
            level = level.item
        wanted, low, high = _array_rules(leaf, value.dtype)
        if (low is not None and _least(value) < low) or (high is not None and _greatest(value) > high):
            return None
        if type(value) is np.ndarray and value.dtype is wanted and value.flags.c_contiguous and value.flags.aligned:
            return value
        if value.dtype.kind != "b" and value.dtype.isnative and value.itemsize == wanted.itemsize:
            value = value.view(wanted)
        return np.require(value, wanted, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])

    def holds(self, value: Any) -> bool:
        return type(value) is list and all(map(self.item.holds, value))

    def for_python(self, value: Any) -> Any:
        return [self.item.for_python(item) for item in value] if self.has_tuples else value

    @cached_property
    def has_tuples(self) -> bool:
        return isinstance(self, TupleOf) or (isinstance(self.item, ListOf) and self.item.has_tuples)

    def with_floats(self, answer: Any) -> Any:
        return list(map(self.item.with_floats, answer)) if self.has_floats and type(answer) is list else answer

    @property
    def has_floats(self) -> bool:
        return self.item.has_floats

    def from_json(self, name: str, data: Any) -> list[Any]:
        if isinstance(data, str) and isinstance(self.item, Text):
            return list(data)  # a row of characters
        if not isinstance(data, list):
            raise BadInput(f"{name} must be a list, not {'a JSON object' if isinstance(data, dict) else excerpt(data)}")
        if self._holds_valid_items(data):
            return data
        return [self.item.from_json(f"{name}[{index}]", item) for index, item in enumerate(data)]

    def as_array(self, value: Any) -> Any:
        """Lists of strings stay lists, and rows of different lengths become a list of arrays."""
        if not isinstance(value, list) or (dtype := self.dtype()) is None:
            return value
        import numpy as np

        try:
            array = np.array(value, dtype)
        except OverflowError:
            raise OutOfRange("an item does not fit in 64 bits") from None
        except ValueError:
            return [self.item.as_array(row) for row in value]
        return array.reshape(array.shape + (0,) * (self.depth - array.ndim))

    def order(self, value: list[Any]) -> Any:
        count = sum(map(len, value)) if self.depth > 1 else len(value)
        return count, len(value), _ItemOrder(self.item, value)

    def dtype(self) -> str | None:
        return self.item.dtype()

    def annotation(self, dialect: Dialect = "python") -> str:
        if dialect == "python" or self.dtype() is None:
            return "list" if dialect == "cython" else f"list[{self.item.annotation()}]"
        if dialect == "numpy":
            return f"NDArray[np.{self.dtype()}]"
        item = "double" if isinstance(self.leaf, Float) else f"{self.dtype()}_t"
        return f"const {item}[{':, ' * (self.depth - 1)}::1]"


@dataclass(frozen=True)
class TupleOf(ListOf):
    """It is a list everywhere but in plain Python. Where its parts differ in type, `item` is a bare ValueType."""

    parts: tuple[ValueType, ...] = ()  # empty if it may have any length

    def _typed(self, items: Any) -> Iterator[tuple[ValueType, Any]]:
        return zip(self.parts or repeat(self.item), items, strict=False)

    def _fits(self, value: Any) -> bool:
        return type(value) in (list, tuple) and len(self.parts) in (0, len(value))

    def validate(self, name: str, value: Any) -> Any:
        items = as_lists(super().validate(name, value))
        if not self._fits(items):
            raise BadInput(f"{name} must have {len(self.parts)} items, not {len(items):,}")
        return [as_lists(kind.validate(f"{name}[{i}]", item)) for i, (kind, item) in enumerate(self._typed(items))]

    def holds(self, value: Any) -> bool:
        return self._fits(value) and all(kind.holds(item) for kind, item in self._typed(value))

    def from_json(self, name: str, data: Any) -> list[Any]:
        if not self._fits(data):
            return super().from_json(name, data)
        return [kind.from_json(f"{name}[{i}]", item) for i, (kind, item) in enumerate(self._typed(data))]

    def for_python(self, value: Any) -> Any:
        return tuple(kind.for_python(item) for kind, item in self._typed(value))

    def with_floats(self, answer: Any) -> Any:
        return [kind.with_floats(item) for kind, item in self._typed(answer)] if self._fits(answer) else answer

    @property
    def has_floats(self) -> bool:
        return any(kind.has_floats for kind in (self.item, *self.parts))

    def annotation(self, dialect: Dialect = "python") -> str:
        if dialect != "python":
            return super().annotation(dialect)
        return f"tuple[{', '.join(kind.annotation() for kind in self.parts) or f'{self.item.annotation()}, ...'}]"


# min() and max() take as long to start as a small job takes to solve. argmin() and argmax() do not, but may copy.
def _least(array: Any) -> int:
    return int(array.item(array.argmin()) if array.size <= _MOST_ITEMS_TO_COPY else array.min())


def _greatest(array: Any) -> int:
    return int(array.item(array.argmax()) if array.size <= _MOST_ITEMS_TO_COPY else array.max())


@cache
def _array_rules(leaf: Integer, given: Any) -> tuple[Any, int | None, int | None]:
    """Return the dtype for these items, and the bounds that an array of the given dtype could break."""
    import numpy as np

    wanted = np.dtype(leaf.dtype())
    if given.kind == "b":
        return wanted, None, None
    low = np.iinfo(wanted).min if leaf.low is None else max(leaf.low, np.iinfo(wanted).min)
    high = np.iinfo(wanted).max if leaf.high is None else min(leaf.high, np.iinfo(wanted).max)
    return wanted, low if np.iinfo(given).min < low else None, high if np.iinfo(given).max > high else None


@dataclass(frozen=True)
class _ItemOrder:
    """Orders lists of one length by their first differing items, without making a key for every item."""

    item: ValueType
    items: list[Any]

    def __lt__(self, other: "_ItemOrder") -> bool:
        differing = ((a, b) for a, b in zip(self.items, other.items, strict=True) if a != b)
        return next((bool(self.item.order(a) < self.item.order(b)) for a, b in differing), False)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: ValueType
    aliases: tuple[str, ...] = ()  # what the judges call it


def as_lists(value: Any) -> Any:
    """Return the form that plain Python gets."""
    return value.tolist() if hasattr(value, "tolist") else value
