"""Tables as text: for a terminal, as CSV and as Markdown."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from maskbench.text.wording import printable

_UNLIMITED_WIDTH = 1000


def table_text(
    columns: Sequence[str], rows: Sequence[Sequence[str]], marked: Sequence[bool] = (), for_terminal: bool = False
) -> str:
    """Return a table as text. Off a terminal, every row stays on one line and nothing is styled."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(Text(column), overflow="fold", no_wrap=column == "variant")
    for index, row in enumerate(rows):
        table.add_row(*(Text(printable(cell)) for cell in row), style="bold" if marked and marked[index] else None)
    console = Console(
        width=None if for_terminal else _UNLIMITED_WIDTH, force_terminal=for_terminal, force_jupyter=False
    )
    with console.capture() as captured:
        console.print(table)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def csv_text(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_inert(row[column]) for column in columns] for row in rows)
    return text.getvalue()


def _inert(value: Any) -> Any:
    """Return a cell that a spreadsheet will not run, as it would text that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith("\t") else text


def markdown_text(text: str) -> str:
    """Return one line that Markdown shows as it is. An _ inside a word is no emphasis, and stays readable."""
    text = " ".join(printable(text).split())
    text = re.sub(r"[\\`*\[\]|~$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]", r"\\\g<0>", text)
    text = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [" | ".join(map(markdown_text, cells)) for cells in (columns, *rows)]
    return "\n".join(f"| {line} |" for line in (lines[0], " | ".join(["---"] * len(columns)), *lines[1:]))
