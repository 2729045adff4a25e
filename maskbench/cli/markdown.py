"""Draw Markdown in a terminal."""

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

_SPACE_BESIDE_A_COLUMN = 3


class _WholeTable(TableElement):
    """A table that cuts no word. rich would cut a long name's end off, and a line's number with it."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if not isinstance(table, Table):
                yield table
            elif _least_width(table) > options.max_width:
                yield from _as_paragraphs(table)
            else:
                for column in table.columns:
                    column.overflow, column.no_wrap = "fold", column is table.columns[0]
                yield table


def _least_width(table: Table) -> int:
    """Return the width that the table needs if its first column is whole and the others wrap between words."""
    names, *others = table.columns
    words = ([word for text in _texts_of(column) for word in text.split()] for column in others)
    return sum(max(map(cell_len, pieces)) + _SPACE_BESIDE_A_COLUMN for pieces in (_texts_of(names), *words))


def _texts_of(column: Column) -> list[str]:
    return [str(each) for each in (column.header, *column.cells)]


def _as_paragraphs(table: Table) -> RenderResult:
    """Yield each row's first cell, and below it the others with their headers."""
    headers, *rows = zip(*map(_texts_of, table.columns), strict=True)
    for name, *cells in rows:
        yield Text(name, style="bold")
        pairs = zip(headers[1:], cells, strict=True)
        labelled = (Text.assemble((f"{header}: ", "dim"), cell) for header, cell in pairs if cell)
        yield Padding.indent(Text("; ").join(labelled), 2)


def draw(text: str) -> None:
    markdown = Markdown(text)
    vars(markdown)["elements"] = {**Markdown.elements, "table_open": _WholeTable}
    Console().print(markdown)
