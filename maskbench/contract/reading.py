"""Read and validate the values that the problems have in common. Every fault is a one-line ValueError."""

import json
import operator
import re
from collections.abc import Iterator, Sequence
from typing import Any

from maskbench.contract.problem import Parameter
from maskbench.text.errors import BadInput

MOST_DIGITS = 4000
_DECIMAL = re.compile(r"[+-]?[0-9]+")
_PREFIXED = re.compile(r"0x[0-9a-f]+(_[0-9a-f]+)*|0b[01]+(_[01]+)*", re.IGNORECASE)
_FIELD = re.compile(r'"[^"]*"|[^\s,;]+')


def excerpt(value: object) -> str:
    text = repr(value[:40] if isinstance(value, str) else value)
    return text if len(text) <= 40 else text[:37] + "..."


def natural(name: str, value: Any) -> int:
    """A whole number from 0 up, as a Python int."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is None:
        raise BadInput(f"{name} must be a whole number, not {excerpt(value)}")
    if number < 0:
        raise BadInput(f"{name} must not be negative, but is {excerpt(number)}")
    return number


def parse_natural(name: str, token: str) -> int:
    """A whole number in decimal, 0x or 0b."""
    token = token.strip('"').strip()
    if len(token) > MOST_DIGITS:
        raise BadInput(f"{name} has more than {MOST_DIGITS} digits")
    if _DECIMAL.fullmatch(token):
        if token[0] == "0" and len(token) > 1:
            raise BadInput(f"{name} is {excerpt(token)}: drop the leading zeros, or write 0b before binary digits")
        return natural(name, int(token))
    if _PREFIXED.fullmatch(token):
        return int(token, 0)
    if re.fullmatch(r"[0-9]+([.,][0-9]+)?[eE][+-]?[0-9]+", token):
        raise BadInput(f"{name} is {excerpt(token)}, which a spreadsheet may have rounded: write out every digit")
    raise BadInput(f"{name} must be a whole number in plain digits, not {excerpt(token)}")


def spelling(name: str) -> str:
    """The same for maxChoosable, MAX_CHOOSABLE and "Max choosable"."""
    return re.sub(r"[\s_\"'-]", "", name).lower()


def parameter_named(name: str, parameters: Sequence[Parameter]) -> Parameter | None:
    return next((p for p in parameters if spelling(name) in map(spelling, (p.name, *p.aliases))), None)


def fields(text: str, first_line: int = 1) -> Iterator[tuple[int, str]]:
    """Each value between white space, commas and semicolons, with its line."""
    line, seen = first_line, 0
    for found in _FIELD.finditer(text):
        line += text.count("\n", seen, found.start())
        seen = found.start()
        if found[0] != '""':
            yield line, found[0]


def below_header(text: str, parameters: Sequence[Parameter]) -> tuple[list[Parameter], int, str]:
    """Drop a header that names the parameters, and any title above it.

    Returns the parameters in the header's order, the number of the first line left, and the text left.
    """
    start = 0
    for number, line in enumerate(text[:10_000].split("\n")[:20], 1):
        start += len(line) + 1
        for separator in (r"[,;\t]", r"[,;\s]"):
            named = [parameter_named(cell, parameters) for cell in re.split(separator, line) if cell.strip()]
            if len(named) == len(parameters) and set(named) == set(parameters):
                return [p for p in named if p], number + 1, text[start:]
        if re.fullmatch(r'[\d\s,;"]*\d[\d\s,;"]*', line):
            break  # values, which are never a title
    return list(parameters), 1, text


def after_name(text: str, parameter: Parameter) -> tuple[int, str]:
    """The one parameter's value, without `name =` or a header, and the line it starts on."""
    _, line, text = below_header(text, [parameter])
    if named := re.match(r"\s{0,1000}(?:Input: *)?([A-Za-z_]{1,40})\s*=", text):
        if not parameter_named(named[1], [parameter]):
            raise BadInput(f"expected {parameter.name}, not {excerpt(named[1])}")
        line, text = line + named[0].count("\n"), text[named.end() :]
    if not text.strip():
        raise BadInput(f"the input is empty: expected {parameter.name}")
    return line, text


def parse_numbers(text: str, parameters: Sequence[Parameter]) -> tuple[int, ...]:
    """One number per parameter: in order, as `name = value`, or below a header."""
    expected = f"expected {len(parameters)} values ({', '.join(p.name for p in parameters)})"
    text = text.rstrip()
    if len(text) > 100_000:
        raise BadInput(f"too many values: {expected}")
    order, first_line, text = below_header(text, parameters)
    text = re.sub(r"\A\s*Input:", lambda label: "\n" * label[0].count("\n"), text)
    values: dict[Parameter, int] = {}
    tokens = list(fields(text.replace("=", " = "), first_line))
    while tokens:
        line, token = tokens.pop(0)
        parameter = next((p for p in order if p not in values), None)
        if tokens and tokens[0][1] == "=":
            parameter = parameter_named(token, parameters)
            if parameter is None or parameter in values or len(tokens) < 2:
                raise BadInput(f"line {line}: {excerpt(token)} is unknown, repeated or has no value: {expected}")
            (line, token), tokens = tokens[1], tokens[2:]
        if parameter is None:
            raise BadInput(f"line {line}: too many values, from {excerpt(token)} on: {expected}")
        values[parameter] = parse_natural(f"line {line}: {parameter.name}", token)
    if len(values) < len(parameters):
        raise BadInput(f"{'too few values' if values else 'the input is empty'}: {expected}")
    return tuple(values[p] for p in parameters)


def parse_json(text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise BadInput("the JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise BadInput(f"line {first_line + error.lineno - 1}: bad JSON: {error.msg}") from None


def as_list(name: str, value: Any) -> list[Any]:
    """A list, tuple, range or array, as a list."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, list | tuple | range):
        raise BadInput(f"{name} must be a list, not {excerpt(value)}")
    return value if isinstance(value, list) else list(value)
