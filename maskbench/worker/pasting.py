"""Write a call's arguments as code that can be pasted. What cannot be written exactly, or is long, goes to a file."""

import dataclasses
import math
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from maskbench.comparing.kinds import is_from
from maskbench.contract.jobs import split_keywords
from maskbench.contract.values import Args
from maskbench.system.saved_inputs import MOST_CHARACTERS_SHOWN, save_input
from maskbench.transport.layouts import layouts_in
from maskbench.transport.pickling import dumps

_MOST_ITEMS = 500  # more could not fit in the characters that are shown, so writing them is not tried
_IMPORTS = {"np": "numpy", "pd": "pandas", "pl": "polars"}


def as_code(args: Args, folder: Path) -> str:
    """Return lines that leave the tuple of arguments in `args`. If they need a file, it goes in this folder."""
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        writer = _Writer()
        code = writer.code_of(args)
        # It is believed only if what it makes is written in the same way.
        if len(code) <= MOST_CHARACTERS_SHOWN and writer.code_of(eval(code, dict(writer.names))) == code:
            return "\n".join([*sorted(writer.imports), f"args = {code}"])
    file = save_input(dumps(args, reductions=layouts_in(args)), ".pickle", folder)
    return f"import pathlib, pickle\nargs = pickle.loads(pathlib.Path({str(file)!r}).read_bytes())"


class _Writer:
    """Writes a value as an expression, and collects the imports and names that the expression needs."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = {}
        self.imports: set[str] = set()
        self._seen: dict[int, Any] = {}

    def code_of(self, value: Any) -> str:
        self._seen = {}
        positional, keywords = split_keywords(value)
        if not keywords:
            return self._code(tuple(value))
        self.names["maskbench"] = sys.modules["maskbench"]
        self.imports.add("import maskbench")
        named = (f"{name}={self._code(each)}" for name, each in keywords.items())
        return f"maskbench.args({', '.join([*map(self._code, positional), *named])})"

    def _code(self, value: Any) -> str:
        """Return an expression for the value. Raise ValueError if there is none that is exact and short."""
        if type(value) is float and not math.isfinite(value):
            return f'float("{value}")'
        if type(value) in (bool, int, float, complex, str, bytes, range, type(None)):
            return repr(value)
        is_shared = id(value) in self._seen and type(value).__hash__ is None  # and could be changed through either
        self._seen[id(value)] = value
        if (
            is_shared
            or len(self._seen) > _MOST_ITEMS
            or (hasattr(value, "__len__") and self._size(value) > _MOST_ITEMS)
        ):
            raise ValueError("it shares a part, or is too large")
        return self._container(value) or self._library_value(value) or self._instance(value)

    def _size(self, value: Any) -> int:
        return math.prod(value.shape) if hasattr(value, "shape") else len(value)

    def _items(self, items: Any) -> str:
        return ", ".join(map(self._code, items))

    def _container(self, value: Any) -> str:
        if type(value) is list:
            return f"[{self._items(value)}]"
        if type(value) is tuple:
            return f"({self._items(value)}{',' * (len(value) == 1)})"
        if type(value) in (set, frozenset):
            items = ", ".join(sorted(map(self._code, value)))
            return f"{{{items}}}" if value and type(value) is set else f"{type(value).__name__}([{items}])"
        if type(value) is dict:
            return f"{{{', '.join(f'{self._code(key)}: {self._code(item)}' for key, item in value.items())}}}"
        return ""

    def _library(self, short: str) -> str:
        self.names[short] = sys.modules[_IMPORTS[short]]
        self.imports.add(f"import {_IMPORTS[short]} as {short}")
        return short

    def _library_value(self, value: Any) -> str:
        if is_from(value, "numpy", "ndarray", "generic") and type(value).__module__ == "numpy":
            if not value.flags.c_contiguous:
                raise ValueError("its layout in memory would be lost")
            array = f'{self._library("np")}.array({self._code(value.tolist())}, "{value.dtype}")'
            if not is_from(value, "numpy", "ndarray"):
                return f"{array}[()]"
            return array if value.size or value.ndim == 1 else f"{array}.reshape({value.shape})"
        if is_from(value, "pandas", "Series"):
            name = "" if value.name is None else f", name={self._code(value.name)}"
            return f"{self._series(value)[:-1]}{self._index(value)}{name})"
        if is_from(value, "pandas", "DataFrame") and value.columns.is_unique:
            columns = ", ".join(f"{self._code(name)}: {self._series(value[name])}" for name in value.columns)
            index = self._index(value).removeprefix(", index=")
            return f"{self._library('pd')}.DataFrame({{{columns}}})" + (f".set_axis({index})" if index else "")
        if is_from(value, "polars", "Series"):
            return f"{self._library('pl')}.Series({value.name!r}, {self._code(value.to_list())}, pl.{value.dtype})"
        if is_from(value, "polars", "DataFrame"):
            return f"{self._library('pl')}.DataFrame([{self._items(value.get_columns())}])"
        return ""

    def _series(self, series: Any) -> str:
        if str(series.dtype) == "category":
            raise ValueError("its categories would be lost")
        items = series.astype(str) if series.dtype.kind in "mM" else series
        return f'{self._library("pd")}.Series({self._code(items.to_list())}, dtype="{series.dtype}")'

    def _index(self, table: Any) -> str:
        if table.index.name is None and table.index.to_list() == list(range(len(table))):
            return ""
        return f", index=pd.Index({self._series(table.index)}, name={self._code(table.index.name)})"

    def _instance(self, value: Any) -> str:
        """Write an object by its class's name, which the user's own code is taken to know."""
        kind = type(value)
        self.names[kind.__name__] = kind
        if kind.__module__ in sys.stdlib_module_names and kind.__module__ != "builtins":
            is_dotted = repr(value).startswith(f"{kind.__module__}.")
            self.names[kind.__module__] = sys.modules[kind.__module__]
            self.imports.add(
                f"import {kind.__module__}" if is_dotted else f"from {kind.__module__} import {kind.__name__}"
            )
            return repr(value)
        if dataclasses.is_dataclass(value):
            fields = (f"{each.name}={self._code(getattr(value, each.name))}" for each in dataclasses.fields(value))
            return f"{kind.__name__}({', '.join(fields)})"
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return f"{kind.__name__}({self._items(value)})"
        raise ValueError("its repr may leave something out")
