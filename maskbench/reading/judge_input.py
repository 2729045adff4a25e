"""Read arguments from a judge's input, where counts stand before lists and the order may differ.

The ways to cut the text up are tried in turn, and one is believed only if `as_stdin` writes the same text from it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from maskbench.contract.values import Args, ListOf, Parameter, Text, ValueType
from maskbench.text.errors import BadInput

_MOST_TEXT = 8 << 20
_MOST_PARAMETERS = 6
_MOST_READINGS = 300
_USUAL_WIDTHS = (2, 3)  # of edges, whose number is given and whose width is not

Make = Callable[[], Any]  # a value is made only once its reading is known to use up the text


def read_judge_input(parameters: Sequence[Parameter], text: str, as_stdin: Callable[..., str]) -> Args | None:
    if len(text) > _MOST_TEXT or len(parameters) > _MOST_PARAMETERS:
        return None
    tokens = text.split()
    spare_counts = sum(_dimensions(p.type) for p in parameters)
    for makers in islice(_readings(tokens, 0, list(parameters), (), spare_counts), _MOST_READINGS):
        with suppress(BadInput, LookupError, ValueError):
            args = tuple(makers[p.name]() for p in parameters)
            if _are_same_words(as_stdin(*args).split(), tokens, any(p.type.has_floats for p in parameters)):
                return args
    return None


def _are_same_words(written: list[str], given: list[str], has_floats: bool) -> bool:
    """Return whether two lists of words are the same. A float may be spelt in several ways."""
    if not has_floats or len(written) != len(given):
        return written == given
    return all(a == b or float(a) == float(b) for a, b in zip(written, given, strict=True))


def looks_like_judge_input(parameters: Sequence[Parameter], text: str) -> bool:
    """Return whether it is a line that could hold counts, and then longer lines of bare numbers for a list."""
    if len(text) > _MOST_TEXT or re.search(r"[^0-9\s]", text):
        return False
    widths = [len(line.split()) for line in text.strip().splitlines()]
    return any(isinstance(p.type, ListOf) for p in parameters) and any(width > widths[0] for width in widths[1:])


def _dimensions(kind: ValueType) -> int:
    """Return how many lengths an input may give for a value of this type."""
    return 1 + _dimensions(kind.item) if isinstance(kind, ListOf) else int(isinstance(kind, Text))


def _count_at(tokens: list[str], start: int) -> tuple[int, ...]:
    return (int(tokens[start]),) if start < len(tokens) and re.fullmatch("[0-9]{1,7}", tokens[start]) else ()


def _readings(
    tokens: list[str], start: int, left: list[Parameter], counts: tuple[int, ...], spare_counts: int
) -> Iterator[dict[str, Make]]:
    if not left and start == len(tokens):
        yield {}
    count = _count_at(tokens, start)
    if left and count and spare_counts:
        yield from _readings(tokens, start + 1, left, counts + count, spare_counts - 1)
    for parameter in left:
        others = [each for each in left if each is not parameter]
        known = counts if isinstance(parameter.type, ListOf) else counts + count
        for end, make in _values(tokens, start, parameter.type, counts):
            if end <= len(tokens):
                yield from (
                    {parameter.name: make, **rest} for rest in _readings(tokens, end, others, known, spare_counts)
                )


def _values(tokens: list[str], start: int, kind: ValueType, counts: tuple[int, ...]) -> Iterator[tuple[int, Make]]:
    """Yield each way that a value could start here, with where it would end."""

    def items(first: int, end: int) -> list[Any]:
        assert isinstance(kind, ListOf)
        row = kind.item if isinstance(kind.item, ListOf) else kind
        if type(kind.leaf) is ValueType:  # a tuple whose parts differ in type
            return row.from_json("", tokens[first:end])
        return [kind.leaf.from_text("", token) for token in tokens[first:end]]

    def rows(spans: Sequence[tuple[int, int]]) -> list[list[Any]]:
        return [items(*span) for span in spans]

    def grid(height: int, width: int) -> list[list[Any]]:
        return rows([(start + row * width, start + (row + 1) * width) for row in range(height)])

    if not isinstance(kind, ListOf):
        yield start + 1, lambda: kind.from_text("", tokens[start])
        return
    # A tree of n nodes has n - 1 edges.
    for length in dict.fromkeys((*reversed(counts), *(count - 1 for count in counts if count))):
        if kind.depth == 1:
            yield start + length, partial(items, start, start + length)
        elif kind.depth == 2:
            for width in dict.fromkeys((*reversed(counts), *_USUAL_WIDTHS)):
                yield start + length * width, partial(grid, length, width)
            if spans := _counted_rows(tokens, start, length):
                yield spans[-1][1], partial(rows, spans)
            yield start + length, partial(_rows_of_characters, kind.leaf, tokens[start : start + length])


def _counted_rows(tokens: list[str], start: int, height: int) -> list[tuple[int, int]]:
    """Return where each row lies, if each has its own length before it."""
    spans: list[tuple[int, int]] = []
    while len(spans) < height and (count := _count_at(tokens, start)):
        spans.append((start + 1, start := start + 1 + count[0]))
    return spans if len(spans) == height else []


def _rows_of_characters(cell: ValueType, rows: list[str]) -> list[list[Any]]:
    return [[cell.from_text("", character) for character in row] for row in rows]
