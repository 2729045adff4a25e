"""Read one value from text that holds nothing else: a list as JSON, as items, or as rows."""

import re
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from maskbench.contract.values import Integer, ListOf, Text, ValueType
from maskbench.reading.choices import Choice, Choices
from maskbench.text.errors import BadInput
from maskbench.text.tokens import cells, fields, filled_lines, parse_json, separator_of
from maskbench.text.wording import excerpt

MOST_ITEMS = 2_000_000  # of a flat list, or rows of a grid
MOST_TITLE_LINES = 20
_AS_JSON = "write the list as JSON, with that line in it or without"

NumberedLine = tuple[int, str]


def parse_value(name: str, kind: ValueType, text: str, choices: Choices | None = None) -> Any:
    choices = choices or Choices()
    if not isinstance(kind, ListOf):
        return kind.from_text(name, text.strip())
    if type(kind.leaf) is ValueType:  # it holds tuples whose parts differ in type, so each is read by its place
        rows = [fields(line) for _, line in islice(filled_lines(text), MOST_ITEMS)]
        bare = rows if kind.depth > 1 else [field for row in rows for field in row]
        return kind.from_json(name, parse_json(text) if text.lstrip().startswith("[") else bare)
    if kind.depth == 1 and not isinstance(kind.item, Text):
        return _parse_items(name, kind, text, choices)
    text = text if isinstance(kind.leaf, Text) else _without_title(kind, text, choices)
    if text.lstrip().startswith("[") or kind.depth > 2:
        return _parse_json(name, kind, text)
    lines = list(islice(filled_lines(text), (kind.longest or MOST_ITEMS) + 2))
    if len(lines) > MOST_ITEMS:
        raise BadInput(f"{name} has more than {MOST_ITEMS:,} rows")
    if len(lines) > 1 and lines[0][1].strip().lower() == name.lower():
        first = excerpt(lines[0][1])
        if not choices.takes_the_other(Choice(f"with {first} as a header", "with it as an item", _AS_JSON)):
            return _parse_rows(name, kind, _without_labels(kind, lines[1:], choices))
    if kind.depth == 1 and len(lines) == 1:
        return [kind.item.from_text(name, field) for field in fields(text)]
    return _parse_rows(name, kind, _without_labels(kind, lines, choices))


def _parse_items(name: str, kind: ListOf, text: str, choices: Choices) -> list[Any]:
    """Read the items of a list, bare or in one pair of brackets."""
    is_bracketed = text.lstrip().startswith("[") and text.rstrip().endswith("]")
    if is_bracketed:
        text = text.rstrip()[:-1].replace("[", " ", 1)
    elif text.lstrip().startswith("[") and "]" not in text:
        raise BadInput(f"{name} has no closing bracket")
    if len(text.replace(",", " ").replace(";", " ").split(None, MOST_ITEMS)) > MOST_ITEMS:
        raise BadInput(f"{name} has more than {MOST_ITEMS:,} items")
    items, item_name = [], f"an item of {name}"
    for number, line in filled_lines(text):
        if re.search(r"[,;] *[,;]", line.strip(",; \t\r")):
            cause = f"an empty item of {name} could be nothing or a missing value"
            raise BadInput(f"{cause}: remove its separator, or write the value", number)
        try:
            items += [kind.item.from_text(item_name, field) for field in fields(line)]
        except BadInput as error:
            raise BadInput(error.cause, number) from None
    if not items and not is_bracketed and text.strip():
        raise BadInput(f"the input is empty: expected {name}")
    if not is_bracketed and len(items) > 1 and items[0] == len(items) - 1:
        rest = ", ".join([str(items[1]), *["..."] * (len(items) > 2)])
        advice = f"write [{items[0]}, {rest}] for the first, or [{rest}] for the second"
        if choices.takes_the_other(Choice(f"with {items[0]} as an item", "with it as the count of the rest", advice)):
            return items[1:]
    return items


def _parse_json(name: str, kind: ListOf, text: str) -> list[Any]:
    if kind.depth == 2 and not isinstance(kind.leaf, Text):  # what is far too large is refused before the slow part
        assert isinstance(kind.item, ListOf)
        if text.count("[") > (most := kind.longest or MOST_ITEMS) + 1:
            raise BadInput(f"{name} has more than {most} rows, or is nested too deeply")
        if "{" in text:
            raise BadInput(f"{name} holds a JSON object, but must be a list of rows")
        kind.item.require_length(name, max(1, *(row.count(",") for row in text.split("["))), "columns")
    return kind.from_json(name, parse_json(text))


def _row_cells(kind: ListOf, line: str) -> list[str]:
    """Split a row into cells. One with no separator is a character a cell, where a cell cannot be longer."""
    row, leaf = kind.item, kind.leaf
    if not isinstance(row, ListOf):
        return list(line.strip())
    found = cells(line, row.longest or MOST_ITEMS)
    is_digit = isinstance(leaf, Integer) and leaf.low == 0 and leaf.high is not None and leaf.high <= 9
    if len(found) == 1 and (isinstance(leaf, Text) or (is_digit and found[0].isdecimal())):
        return list(found[0][: (row.longest or MOST_ITEMS) + 1])
    return found


def _without_title(kind: ListOf, text: str, choices: Choices) -> str:
    """Blank out lines of words above a grid of numbers. A row with a mistake in it is no title."""

    def is_title(line: str, row: str) -> bool:
        found, valid = _row_cells(kind, line), 0
        for cell in found:
            with suppress(BadInput):
                kind.leaf.from_text("", cell)
                valid += 1
        letters, digits = len(re.findall(r"[^\W\d]|\ufffd", line)), len(re.findall(r"\d", line))
        if not letters or line.lstrip().startswith("[") or (len(found) == 1 and digits >= letters):
            return False
        is_shaped_like_a_row = separator_of(line) == separator_of(row) and len(found) == len(cells(row, MOST_ITEMS))
        return not valid or (2 * valid <= len(found) and not is_shaped_like_a_row)

    lines = list(islice(filled_lines(text), MOST_TITLE_LINES))
    last = 0
    for number, line in lines[:-1]:
        if len(line) > 1000 or not is_title(line, lines[-1][1]):
            break
        choices.notes.append(f"{excerpt(line)} is read as a title.")
        last = number
    return "\n" * last + text.split("\n", last)[-1]


def _without_labels(kind: ListOf, lines: list[NumberedLine], choices: Choices) -> list[NumberedLine]:
    """Drop a first line that gives the grid's size, as judges write it, or numbers its columns, as pandas does."""
    if len(lines) < 2:
        return lines
    first, height, width = cells(lines[0][1], MOST_ITEMS), len(lines) - 1, len(_row_cells(kind, lines[1][1]))
    numbering = [str(column) for column in range(width)]
    if first == ["", *numbering[:-1]] and all(
        cells(line, 1)[:1] == [str(row)] for row, (_, line) in enumerate(lines[1:])
    ):
        return [(number, line.replace('"', "").lstrip("0123456789")[1:]) for number, line in lines[1:]]
    sizes = [[str(height), str(width)], *([[str(height)]] if height == width or kind.depth == 1 else [])]
    if first not in (*sizes, numbering):
        return lines
    if isinstance(kind.leaf, Text) and first in sizes:
        choice = Choice(f"with {excerpt(lines[0][1])} as the size", "with it as an item", _AS_JSON)
        return lines if choices.takes_the_other(choice) else lines[1:]
    try:
        is_also_a_row = len(_parse_rows("", kind, lines[:1])[0]) == width
    except BadInput:
        is_also_a_row = False
    if is_also_a_row and first in sizes:
        choice = Choice(f"with {excerpt(lines[0][1])} as the first row", "with it as the size", _AS_JSON)
        return lines[1:] if choices.takes_the_other(choice) else lines
    return lines if is_also_a_row or (first not in sizes and not (kind.rectangular or kind.square)) else lines[1:]


def _parse_rows(name: str, kind: ListOf, lines: list[NumberedLine]) -> list[Any]:
    kind.require_length(name, len(lines))
    if not isinstance(kind.item, ListOf):
        return [kind.item.from_text(name, line) for _, line in lines]
    parse_cell = lru_cache(1024)(partial(kind.leaf.from_text, "a cell"))
    rows: list[list[Any]] = []
    for number, line in lines:
        found = _row_cells(kind, line)
        kind.item.require_length(name, len(found), "columns")
        try:
            rows.append(list(map(parse_cell, found)))
        except BadInput as error:
            raise BadInput(error.cause, number) from None
        if (kind.rectangular or kind.square) and len(found) != len(rows[0]):
            cause = f"{name} is ragged: row {len(rows)} has {len(found)} cells, and the first has {len(rows[0])}"
            raise BadInput(cause, number)
    return rows
