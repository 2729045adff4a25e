"""Rewrite every piece of text in a record."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct, structs

Record = TypeVar("Record")


def with_text_changed(record: Record, change: Callable[[str, str], str], field: str = "") -> Record:
    """Return a copy in which `change(text, field)` stands for each string. `field` names the field that holds it."""
    changed: Any = record
    if isinstance(record, str):
        changed = change(record, field)
    elif isinstance(record, Struct):
        names = (name for name in record.__struct_fields__ if name != "samples")  # which are many, and hold no text
        parts = {name: with_text_changed(getattr(record, name), change, name) for name in names}
        changed = structs.replace(record, **parts)
    elif isinstance(record, list):
        changed = [with_text_changed(item, change, field) for item in record]
    elif isinstance(record, dict):
        changed = {key: with_text_changed(item, change, field) for key, item in record.items()}
    return changed  # type: ignore[no-any-return]
