"""A progress bar, for a terminal or a notebook."""

import html
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from maskbench.text.wording import printable

Step = Callable[[str], None]  # moves on, and says to what


def is_in_a_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def progress(total: int, label: str = "", log: bool = False) -> Iterator[Step]:
    """Show a progress bar. Where there can be none, `log` prints each step instead."""
    if is_in_a_notebook():
        yield from _in_a_notebook(total)
    elif sys.stderr and sys.stderr.isatty():
        yield from _in_a_terminal(total, label, log)
    else:
        steps = count(1)
        yield (
            lambda text: (
                print(f"[{min(next(steps), total)}/{total}] {printable(text)}", file=sys.stderr) if log else None
            )
        )


def _in_a_notebook(total: int) -> Iterator[Step]:
    steps = count()
    shown = sys.modules["IPython"].display.display({"text/plain": ""}, raw=True, display_id=True)

    def step(text: str) -> None:
        done = next(steps)
        bar = f'<progress value="{done}" max="{total}"></progress> {html.escape(printable(text))}'
        shown.update({"text/html": bar, "text/plain": f"[{done}/{total}] {printable(text)}"}, raw=True)

    try:
        yield step
    finally:
        shown.update({"text/html": "", "text/plain": ""}, raw=True)


def _in_a_terminal(total: int, label: str, redraws_each_step: bool) -> Iterator[Step]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    # Drawn seldom, so that it takes no time from what is being measured.
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=1,
        redirect_stdout=sys.stdout.isatty(),  # to print above the bar; a pipe or a file keeps what is its own
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda text: bar.update(task, advance=1, description=printable(text or label), refresh=redraws_each_step)
