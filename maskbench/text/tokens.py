"""Cut text into values, and read one number."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from maskbench.text.errors import BadInput
from maskbench.text.wording import excerpt

MOST_DIGITS = 4000
SEPARATORS = "\t;,|"  # a line is split by the first of these that it holds
_EXACT_IN_A_FLOAT = 2**53

_DECIMAL = re.compile(r"[+-]?[0-9]+")
_PREFIXED = re.compile(r"[+-]?(0x[0-9a-f]+(_[0-9a-f]+)*|0b[01]+(_[01]+)*)", re.IGNORECASE)
_FLOAT = re.compile(r"[+-]?(?P<digits>[0-9]+([.,][0-9]*)?)(?P<exponent>[eE][+-]?[0-9]{1,4})?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}")
_FIELD = re.compile(r'"[^"]*"|[^\s,;]+')


def parse_integer(name: str, token: str, largest: int | None = None) -> int:
    """Read an integer in decimal, 0x or 0b, or as a float that cannot have been rounded."""
    token = token.strip().strip('"').strip()
    if len(token) > MOST_DIGITS:
        raise BadInput(f"{name} has more than {MOST_DIGITS} digits")
    if _DECIMAL.fullmatch(token):
        if token[0] == "0" and len(token) > 1:
            raise BadInput(f"{name} is {excerpt(token)}: drop the leading zeros, or write 0b before binary digits")
        return int(token)
    if _PREFIXED.fullmatch(token):
        return int(token, 0)
    if _THOUSANDS.fullmatch(token) and (largest is None or largest >= 1000):
        raise BadInput(f"{name} is {excerpt(token)}, where the point may mark thousands: write a whole number")
    if written := _FLOAT.fullmatch(token):
        value = Decimal(token.replace(",", "."))
        digits_written = len(re.sub(r"\D", "", written["digits"]).lstrip("0"))
        if value and (abs(value) >= _EXACT_IN_A_FLOAT or digits_written <= value.adjusted()):
            raise BadInput(f"{name} is {excerpt(token)}, which may have been rounded: write out every digit")
        if "," not in token and value == int(value):
            return int(value)
    if "\ufffd" in token:
        raise BadInput(f"{name} holds a character that is not UTF-8: remove it, or save the file as UTF-8")
    raise BadInput(f"{name} must be a whole number, not {excerpt(token)}")


def parse_float(name: str, token: str) -> float:
    """Read a float. A decimal comma is read too, unless it could mark thousands."""
    token = token.strip().strip('"').strip()
    if _THOUSANDS.fullmatch(token.replace(",", ".")) and "," in token:
        raise BadInput(f"{name} is {excerpt(token)}, where the comma may mark thousands: write a point, or nothing")
    try:
        return float(token.replace(",", "."))
    except ValueError:
        raise BadInput(f"{name} must be a number, not {excerpt(token)}") from None


def fields(line: str) -> list[str]:
    """Return the values between white space, commas and semicolons."""
    return [field for field in _FIELD.findall(line) if field != '""']


def separator_of(line: str) -> str | None:
    """Return the line's separator, or None for white space."""
    return next((mark for mark in SEPARATORS if mark in line), None)


def cells(line: str, most: int = -1) -> list[str]:
    """Return the cells of one row. An empty one stays, so that it is an error and does not shift its neighbours."""
    line = line.replace('"', "").rstrip(",; \t").lstrip(" ")
    return [cell.strip() for cell in line.split(separator_of(line), most)]


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line that holds more than separators, with its number."""
    number, seen = 1, 0
    for found in re.finditer(r'[^\s,;"].*', text):
        start = text.rfind("\n", 0, found.start()) + 1
        number, seen = number + text.count("\n", seen, start), start
        yield number, text[start : found.end()]


def parse_json(text: str) -> Any:
    """Parse JSON. Floats stay text, for their type to read."""
    if re.search(rf"(?<![0-9])[0-9]{{{MOST_DIGITS + 1}}}", text):
        raise BadInput(f"a number has more than {MOST_DIGITS} digits")
    try:
        return json.loads(text, parse_float=str)
    except RecursionError:
        raise BadInput("the JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        found = excerpt(text[error.pos : error.pos + 12]) if error.pos < len(text) else "the end"
        advice = "; strings take double quotes" if found.startswith("\"'") else ""
        raise BadInput(f"bad JSON: {error.msg}, at {found}{advice}", error.lineno) from None
