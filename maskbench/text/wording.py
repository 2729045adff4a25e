"""How values are written for people."""

import json
import math
import re
from typing import Any


def printable(text: str) -> str:
    """Show control characters, which could otherwise drive a terminal or reorder a line."""
    hidden = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(hidden, lambda found: ascii(found[0])[1:-1], text)


def answer_text(answer: Any) -> str:
    return str(answer).lower() if isinstance(answer, bool) else str(answer)


def input_text(args: Any, most: int = 200) -> str:
    return f"({', '.join(_value_text(value, most) for value in args)})"


def _value_text(value: Any, most: int) -> str:
    """A long list is cut short, after its shape."""
    text, shape = json.dumps(value, separators=(",", ":")), []
    while isinstance(value, list) and value:
        shape.append(f"{len(value):,}")
        value = value[0]
    return f"{' x '.join(shape)} values: {text[: most // 2]}..." if shape and len(text) > most else text


def number(value: float) -> str:
    """Three significant figures, with no exponent until it is needed."""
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
        if count < 999.5 or unit == "EiB":
            break
        count /= 1024
    return f"{count:.3g} {unit}"
