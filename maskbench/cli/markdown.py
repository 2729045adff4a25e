"""Draw Markdown in a terminal."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.table import Table


class _WholeTable(TableElement):
    """A long name goes on to another line. rich would cut its end off, and a line's number with it."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            for column in table.columns if isinstance(table, Table) else ():
                column.overflow, column.no_wrap = "fold", str(column.header) == "line"
            yield table


def draw(text: str) -> None:
    markdown = Markdown(text)
    vars(markdown)["elements"] = {**Markdown.elements, "table_open": _WholeTable}
    Console().print(markdown)
