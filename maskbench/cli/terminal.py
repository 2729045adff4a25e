"""What the commands share: messages, progress bars, the thread setting, and loading a problem."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated

import typer

from maskbench.catalogue.checkout import BUILT_IN
from maskbench.catalogue.problems import load_path, locate
from maskbench.contract import Problem
from maskbench.contract.resources import MOST_THREADS
from maskbench.text.wording import printable

ProblemArgument = Annotated[str, typer.Argument(metavar="PROBLEM", help="A name from `maskbench list`, or a path.")]
OptionalProblem = Annotated[
    str | None, typer.Argument(metavar="[PROBLEM]", help="A name or a path. Default: all built-in ones.")
]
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
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=1,
        redirect_stdout=sys.stdout.isatty(),  # to print above the bar; a pipe or a file keeps what is its own
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda text: bar.update(task, advance=1, description=printable(text or label), refresh=log)


def load_here(asked: str) -> Problem:
    """For a command that runs a problem in this process. Someone else's is first loaded under supervision."""
    path = locate(asked)
    if path.parent != BUILT_IN:
        from maskbench.worker.problem_code import open_problem

        with open_problem(asked):
            sys.dont_write_bytecode = True  # leave nothing in the user's folder
    with redirect_stdout(sys.stderr):
        return load_path(path)
