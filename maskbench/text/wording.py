"""How values are written for people."""

import json
import math
import re
import reprlib
from collections.abc import Sequence
from typing import Any

_MOST_NAMED = 8


def printable(text: str) -> str:
    """Show control characters, which could otherwise drive a terminal or reorder a line."""
    hidden = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(hidden, lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def excerpt(value: object) -> str:
    text = repr(value[:40]) if isinstance(value, str) else reprlib.repr(value)
    return text if len(text) <= 40 else text[:37] + "..."


def answer_text(answer: Any) -> str:
    """Return an answer in full, as `solve` prints it: a string as it is, and anything else as JSON."""
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)


def input_text(args: Any, most: int = 200) -> str:
    return f"({', '.join(value_text(value, most) for value in args)})"


def value_text(value: Any, most: int = 200) -> str:
    """Return a value as JSON. A long list is cut short, after its shape, and so is a long string."""
    text, shape = json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=reprlib.repr), []
    if len(text) <= most or isinstance(value, int):
        return text
    while isinstance(value, list) and value:
        shape.append(f"{len(value):,}")
        value = value[0]
    return (f"{' x '.join(shape)} values: " if shape else "") + f"{text[: most // 2]}..."


def first_few(names: Sequence[str]) -> str:
    """Return the first few names, and a count of the rest."""
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def sizes_text(sizes: list[int]) -> str:
    *others, last = (f"{size}" for size in sizes)
    return f"sizes {', '.join(others)} and {last}" if others else f"size {last}"


def mismatch_text(expected: Any, got: Any, difference: str | None = None) -> str:
    return f"expected {value_text(expected)}, got {value_text(got)}" + (f"; {difference}" if difference else "")


def number(value: float) -> str:
    """Write a number to three significant figures, with no exponent until it is needed."""
    if not 1e-4 <= abs(value) < 1e12:
        return f"{value:.3g}"
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.{max(0, 2 - math.floor(math.log10(abs(rounded))))}f}"


def duration(seconds: float) -> str:
    units = (
        ("years", 31_557_600),
        ("days", 86_400),
        ("hours", 3600),
        ("min", 60),
        ("s", 1),
        ("ms", 1e-3),
        ("µs", 1e-6),
    )
    unit, size = next(((u, s) for u, s in units if seconds >= s * (2 if s > 1 else 0.9995)), ("ns", 1e-9))
    return f"{number(seconds / size)} {unit}"


def format_bytes(count: float) -> str:
    for unit in ("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"):
        if count < 999.5:
            return f"{count:.3g} {unit}"
        count /= 1024
    return "over 999 EiB"
