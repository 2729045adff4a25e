"""Read the answer that a program printed."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from maskbench.comparing.tolerance import Printed
from maskbench.contract.values import Boolean, Float, Integer, ListOf, Text, ValueType
from maskbench.reading.lists import parse_value
from maskbench.transport.answers import Ambiguous, Unreadable, plain

_SHOWN_OUTPUT = 200
_LONGEST_LITERAL = 1 << 20  # Python's parser takes a hundred times as much memory


def parse_output(kind: ValueType, output: str) -> Any:
    readings: list[Any] = []
    for read in _readers(kind, output.replace("\r\n", "\n")):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            readings += [] if (reading := read()) in readings else [reading]
    readings = [_as_printed(reading) for reading in readings] if kind.has_floats else readings
    if not readings:
        text = output.strip()
        return Unreadable(text if len(text) <= _SHOWN_OUTPUT else "..." + text[-_SHOWN_OUTPUT:])
    return Ambiguous(tuple(readings)) if len(readings) > 1 else readings[0]


def _as_printed(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_printed(item) for item in value]
    return Printed(value) if isinstance(value, float) else value


def _readers(kind: ValueType, output: str) -> Iterator[Callable[[], Any]]:
    """Yield each way to read the output.

    Blank lines and spaces at either end may be padding, or may be part of the answer.
    """
    text, exact = output.strip(), output.removesuffix("\n")
    if isinstance(kind, Integer | Boolean):
        yield partial(_scalar, kind, text)
    elif isinstance(kind, Float):
        yield partial(float, text)
    elif not isinstance(kind, ListOf):
        yield from (lambda: text, lambda: exact)
    else:
        if text.startswith("[") or not (kind.depth > 1 or isinstance(kind.item, Text)):
            yield lambda: list(parse_value("", kind, text))
        if text.startswith(("[", "(")) and len(text) < _LONGEST_LITERAL:
            yield lambda: kind.validate("", _python_literal(text))
        if isinstance(kind.item, Text) and "\n" not in text:
            yield text.split
        if isinstance(kind.item, Text) or (kind.depth == 2 and text != "[]"):  # which is no rows, not one empty row
            yield lambda: [_line(kind.item, line.strip()) for line in text.splitlines()]
            yield lambda: [_line(kind.item, line) for line in exact.split("\n") if output]


def _scalar(kind: Integer | Boolean, text: str) -> Any:
    if isinstance(kind, Boolean):
        with suppress(ValueError):
            return kind.from_text("", text)
    if re.fullmatch(r"-?[0-9]{1,4000}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]+)?", text):
        return plain(float(text))
    raise ValueError(text)


def _python_literal(text: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text)


def _line(kind: ValueType, line: str) -> Any:
    """Read printed text as a value.

    Unlike a typed grid, rows that a program printed have no title or labels to drop.
    """
    if not isinstance(kind, ListOf):
        return line
    if not isinstance(kind.item, Text):
        return list(parse_value("", kind, line))
    return kind.validate("", _python_literal(line.strip())) if re.match(r"""\s*\[['"\]]""", line) else line.split()
