"""Draw Markdown in a terminal."""

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

_SPACE_BESIDE_A_COLUMN = 3


class _WholeTable(TableElement):
    """A table that is drawn only if every cell fits on one line. rich would cut or fold a long name."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            assert isinstance(table, Table)
            widths = list(map(_least_width, table.columns))
            if sum(widths) + _SPACE_BESIDE_A_COLUMN * len(widths) > options.max_width:
                yield from _as_paragraphs(table)
                continue
            for column, width in zip(table.columns, widths, strict=True):
                column.width = width
            yield table


def _least_width(column: Column) -> int:
    """Return the width of the longest cell. The header may wrap between its words."""
    header, *cells = _texts_of(column)
    return max(map(cell_len, (*header.split(), *cells)))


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
