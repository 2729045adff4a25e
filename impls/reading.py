"""The readers that version 1.0 taught. A new problem needs none: its types read and validate its input."""

from collections.abc import Iterator, Sequence
from typing import Any

from maskbench.contract import Args, Integer, ListOf, Parameter, reading, tokens
from maskbench.contract.reading import parameter_named, spelling
from maskbench.contract.tokens import MOST_DIGITS
from maskbench.contract.values import ValueType
from maskbench.text.wording import excerpt

__all__ = [
    "MOST_DIGITS",
    "after_name",
    "as_list",
    "below_header",
    "excerpt",
    "fields",
    "natural",
    "parameter_named",
    "parse_json",
    "parse_natural",
    "parse_numbers",
    "spelling",
]

natural = Integer(low=0).validate
parse_natural = Integer(low=0).from_text
as_list = ListOf(ValueType()).validate


def parse_numbers(text: str, parameters: Sequence[Parameter]) -> Args:
    return reading.parse_arguments([Parameter(p.name, Integer(low=0), p.aliases) for p in parameters], text)


def below_header(text: str, parameters: Sequence[Parameter]) -> tuple[list[Parameter], int, str]:
    order, text = reading.without_wrapping(text, parameters)
    return order, 1, text


def after_name(text: str, parameter: Parameter) -> tuple[int, str]:
    return below_header(text, [parameter])[1:]


def fields(text: str, first_line: int = 1) -> Iterator[tuple[int, str]]:
    for number, line in tokens.filled_lines(text):
        yield from ((first_line + number - 1, field) for field in tokens.fields(line))


def parse_json(text: str, first_line: int) -> Any:
    return tokens.parse_json("\n" * (first_line - 1) + text)
