"""Read a call's arguments from text, as people type, paste and save them. docs/formats.md lists the forms.

Whatever is dropped leaves its line breaks behind, so that a fault is reported at its own line.
"""

import csv
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from maskbench.contract.values import Args, ListOf, Parameter, Text, ValueType
from maskbench.reading.choices import Choices
from maskbench.reading.lists import MOST_TITLE_LINES, parse_value
from maskbench.text.errors import BadInput
from maskbench.text.tokens import SEPARATORS, filled_lines
from maskbench.text.wording import excerpt

_LONGEST_HEADER = 10_000
_MOST_TEXT_FOR_NUMBERS = 100_000
_FENCED = re.compile(r"^ *(```|~~~).*(?P<inside>(?s:.*?))^ *\1", re.MULTILINE)
_LABEL = re.compile(r"\A\s{0,1000}Input:|\A(?:[ \t]*#[ \t].*\n)+|\Asep=.\n")  # LeetCode's, NumPy's, Excel's
_NAMING = re.compile(r"\s{0,1000}([A-Za-z_]\w{0,40})\s{0,1000}=")
_PART = re.compile(r'"(?:\\.|[^"\\])*"|[\[\]=]|[^\s,;"\[\]=]+|"')
_BRACKET = re.compile(r'"(?:\\.|[^"\\])*"|[\[\]]')


class ColumnHeader(NamedTuple):
    line: int
    separator: str
    names: list[str]  # of all its columns, with each parameter under its own name


def spelling(name: str) -> str:
    """Return a key that is the same for maxChoosable, MAX_CHOOSABLE and "Max choosable"."""
    return re.sub(r"[\s_\"'-]", "", name).lower()


def parameter_named(name: str, parameters: Sequence[Parameter]) -> Parameter | None:
    exact = (p for p in parameters if p.name == name.strip())
    loose = (p for p in parameters if spelling(name) in map(spelling, (p.name, *p.aliases)))
    return next(exact, None) or next(loose, None)


def find_header(text: str, parameters: Sequence[Parameter]) -> ColumnHeader | None:
    """Return the first line that names every parameter. Whatever is above it is a title."""
    for number, line in enumerate(text[: MOST_TITLE_LINES * _LONGEST_HEADER].split("\n")[:MOST_TITLE_LINES], 1):
        for separator in (*SEPARATORS, " "):
            found = next(csv.reader([line[:_LONGEST_HEADER].replace("\r", "")], delimiter=separator), [])
            names = [named.name if (named := parameter_named(cell, parameters)) else cell.strip() for cell in found]
            if {parameter.name for parameter in parameters} <= set(names):
                return ColumnHeader(number, separator, names)
    return None


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def without_fence(text: str) -> str:
    """Return what is inside a Markdown fence, if there is one."""
    fenced = _FENCED.search(text)
    if fenced and _FENCED.search(text, fenced.end()):
        raise BadInput("there are several fenced blocks: keep only the input")
    return _blank(text[: fenced.start()]) + fenced["inside"] if fenced else text


def _has_text(parameters: Sequence[Parameter]) -> bool:
    return any(isinstance(p.type.leaf if isinstance(p.type, ListOf) else p.type, Text) for p in parameters)


def _below_header(text: str, parameters: Sequence[Parameter]) -> tuple[list[Parameter], str]:
    """Return the parameters in the header's order, and the text below it."""
    header = find_header(text, parameters)
    if not header or (len(parameters) == 1 and (_has_text(parameters) or sum(map(bool, header.names)) > 1)):
        return list(parameters), text  # a lone value's name may be a word of its title, or the value itself
    *above, below = (text + "\n").split("\n", header.line)
    if any(re.fullmatch(r'[\d\s,;"]*\d[\d\s,;"]*', line) for line in above):
        return list(parameters), text  # values are never a title
    named = [parameter_named(name, parameters) for name in header.names]
    has_other_columns = len(parameters) > 1 and None in named and header.separator != " "
    if has_other_columns and len(below) < _MOST_TEXT_FOR_NUMBERS:
        rows = csv.reader(below.splitlines(), delimiter=header.separator)
        below = "\n".join(" ".join(cell for cell, p in zip(row, named, strict=False) if p) for row in rows)
    elif sum(map(bool, header.names)) != len(parameters):
        return list(parameters), text
    return [parameter for parameter in named if parameter], "\n" * header.line + below


def without_wrapping(text: str, parameters: Sequence[Parameter]) -> tuple[list[Parameter], str]:
    """Drop a Markdown fence, a header, and a lone parameter's `name =`. The parameters come in the header's order."""
    order, text = _below_header(without_fence(text), parameters)
    is_text = _has_text(parameters)
    if (label := _LABEL.match(text)) and not (is_text and "#" in label[0]):
        text = _blank(label[0]) + text[label.end() :]
    if len(parameters) == 1 and (naming := _NAMING.match(text)):
        if parameter_named(naming[1], parameters):
            text = _blank(naming[0]) + text[naming.end() :]
        elif not is_text:
            raise BadInput(f"expected {parameters[0].name}, not {excerpt(naming[1])}")
    if not text.strip():
        raise BadInput(f"the input is empty: expected {', '.join(p.name for p in parameters)}")
    return order, text


def parse_arguments(parameters: Sequence[Parameter], text: str, choices: Choices) -> Args:
    order, text = without_wrapping(text, parameters)
    if len(parameters) == 1 and isinstance(parameters[0].type, ListOf | Text):
        return (parse_value(parameters[0].name, parameters[0].type, text, choices),)
    lines = [line for line, _ in zip(filled_lines(text), range(len(parameters) + 1), strict=False)]
    has_bare_list = any(isinstance(p.type, ListOf) for p in parameters) and not re.search(r"[\[=]", text)
    if has_bare_list and len(lines) == len(parameters):
        found = dict(zip(order, lines, strict=True))
    else:
        found = _assign(order, text)
    return tuple(_parse_at(p.name, p.type, *found[p]) for p in parameters)


def _parse_at(name: str, kind: ValueType, line: int, text: str) -> Any:
    try:
        # A spreadsheet puts quotes round a cell that holds a list.
        is_quoted_list = isinstance(kind, ListOf) and text.startswith('"[')
        return parse_value(name, kind, text.strip('"') if is_quoted_list else text)
    except BadInput as error:
        raise BadInput(error.cause, line + (error.line or 1) - 1) from None


def _parts(text: str, most: int) -> list[tuple[int, str]]:
    """Return the first few words, equals signs, quoted strings and bracketed lists, each with its line."""
    parts: list[tuple[int, str]] = []
    end = 0
    while len(parts) < most and (part := _PART.search(text, end)):
        end, depth = part.end(), int(part[0] == "[")
        while depth and (bracket := _BRACKET.search(text, end)):
            end, depth = bracket.end(), depth + (bracket[0] == "[") - (bracket[0] == "]")
        end = len(text) if depth else end
        parts.append((1 + text.count("\n", 0, part.start()), text[part.start() : end]))
    return parts


def _assign(order: list[Parameter], text: str) -> dict[Parameter, tuple[int, str]]:
    """Return each parameter's line and text, given in order or as `name = value`."""
    count = f"{len(order)} {'value' if len(order) == 1 else 'values'}"
    expected = f"expected {count} ({', '.join(p.name for p in order)})"
    if not any(isinstance(p.type, ListOf | Text) for p in order):
        if len(text.rstrip()) > _MOST_TEXT_FOR_NUMBERS:
            raise BadInput(f"too many values: {expected}")
        text = text.replace('""', "")  # empty cells
    found: dict[Parameter, tuple[int, str]] = {}
    parts = _parts(text, 3 * len(order) + 3)
    while parts:
        line, part = parts.pop(0)
        parameter = next((p for p in order if p not in found), None)
        if parts and parts[0][1] == "=":
            parameter = parameter_named(part, order)
            if parameter is None or parameter in found or len(parts) < 2:
                raise BadInput(f"{excerpt(part)} is unknown, repeated or has no value: {expected}", line)
            (line, part), parts = parts[1], parts[2:]
        if parameter is None:
            raise BadInput(f"too many values, from {excerpt(part)} on: {expected}", line)
        found[parameter] = line, part
    if len(found) < len(order):
        raise BadInput(f"{'too few values' if found else 'the input is empty'}: {expected}")
    return found
