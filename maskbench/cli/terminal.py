"""What the commands share: messages, the thread setting, and loading a problem."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from maskbench.catalogue.problems import locate
from maskbench.loading.problem_files import load_path
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.capacity import MOST_THREADS
from maskbench.system.checkout import BUILT_IN
from maskbench.text.wording import printable

ProblemArgument = Annotated[str, typer.Argument(metavar="PROBLEM", help="A name from `maskbench list`, or a path.")]
OptionalProblem = Annotated[
    str | None, typer.Argument(metavar="[PROBLEM]", help="A name or a path. Default: all built-in ones.")
]
Threads = Annotated[
    int | None,
    typer.Option(
        min=1, max=MOST_THREADS, metavar="N", help="For the tuned kernels, and every library that FUNCTIONS call."
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite what --out already holds.")]
Copy = Annotated[
    list[Path] | None,
    typer.Option(
        "--copy", metavar="PATH", help="A file or folder that git ignores and the code needs. Can be repeated."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def use_threads(threads: int | None) -> None:
    if threads:
        os.environ["MASKBENCH_THREADS"] = str(threads)  # workers inherit it


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_markdown(text: str) -> None:
    """Print Markdown, which is drawn in a terminal and left as it is for a pipe or a file."""
    if sys.stdout.isatty():
        from maskbench.cli.markdown import draw

        draw(text)
    else:
        print(text)


def load_here(asked: str, needs_types: bool = True) -> LoadedProblem:
    """Load a problem for a command that runs it in this process. Someone else's is first loaded under supervision."""
    path = locate(asked)
    if path.parent != BUILT_IN:
        from maskbench.supervising.problem_process import open_problem

        with open_problem(asked, needs_types=needs_types):
            sys.dont_write_bytecode = True  # leave nothing in the user's folder
    with redirect_stdout(sys.stderr):
        return load_path(path, needs_types)
