"""What the commands share: messages, progress bars, tables and the thread setting."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from maskbench.contract.resources import MOST_THREADS
from maskbench.text.wording import printable

ProblemArgument = Annotated[str, typer.Argument(metavar="PROBLEM", help="See `maskbench list`.")]
OptionalProblem = Annotated[str | None, typer.Argument(metavar="[PROBLEM]", help="Default: all.")]
Threads = Annotated[
    int | None, typer.Option(min=1, max=MOST_THREADS, metavar="N", help="For the tuned kernels. Default: every core.")
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite what --out already holds.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def use_threads(threads: int | None) -> None:
    if threads:
        os.environ["MASKBENCH_THREADS"] = str(threads)  # workers inherit it


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def progress(total: int, label: str = "", log: bool = False) -> Iterator[Callable[[str], None]]:
    """Yields a function that moves on a step. Off a terminal there is no bar, and `log` prints each step instead."""
    if not sys.stderr.isatty():
        steps = iter(range(1, total + 1))
        yield (lambda text: say(f"[{next(steps, total)}/{total}] {text}")) if log else lambda text: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    # Drawn seldom, so that it takes no time from what is being measured.
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=1) as bar:
        task = bar.add_task(label, total=total)
        yield lambda text: bar.update(task, advance=1, description=printable(text or label), refresh=log)


def is_narrow() -> bool:
    return sys.stdout.isatty() and shutil.get_terminal_size().columns < 130


def print_table(columns: Sequence[str], rows: Sequence[Sequence[str]], marked: Sequence[bool] = ()) -> None:
    """In a pipe, every row stays on one line."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(Text(column), overflow="fold", no_wrap=column == "variant")
    for index, row in enumerate(rows):
        table.add_row(*(Text(printable(cell)) for cell in row), style="bold" if marked and marked[index] else None)
    console = Console(width=None if sys.stdout.isatty() else 1000)
    with console.capture() as captured:
        console.print(table)
    print(*(line.rstrip() for line in captured.get().splitlines()), sep="\n")
