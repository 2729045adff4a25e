"""maskbench solve and maskbench table."""

import json
import os
import re
import shlex
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, redirect_stdout
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from maskbench.cli.introduction import introduction
from maskbench.cli.long_jobs import following_long_jobs
from maskbench.cli.terminal import ProblemArgument, Threads, load_here, say, use_threads
from maskbench.contract import Integer
from maskbench.contract.resources import OutOfRange
from maskbench.problems.loaded import LoadedProblem
from maskbench.reading.inputs import Reading, readings_in
from maskbench.solving import explainer_for, solver_for
from maskbench.text.errors import BadInput
from maskbench.text.files import read_text
from maskbench.text.names import match_name
from maskbench.text.progress import progress
from maskbench.text.wording import answer_text, printable, value_text
from maskbench.transport.answers import as_json_value

FORMATS = ("csv", "json", "bfile")
Item = TypeVar("Item")


def solve(
    asked: ProblemArgument,
    values: Annotated[list[str] | None, typer.Argument(metavar="[VALUE...]", help="Default: standard input.")] = None,
    file: Annotated[Path | None, typer.Option("--input", metavar="FILE", help="Read the values from here.")] = None,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="Default: the fastest that accepts.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Say why, where the problem can.")] = False,
    mod: Annotated[str | None, typer.Option(metavar="M", help="Print the remainder by M, such as 1e9+7.")] = None,
    threads: Threads = None,
) -> None:
    """Print one exact answer."""
    use_threads(threads)
    for number in (signal.SIGINT, signal.SIGTERM):  # the plain compiled variants never look for Python's handlers
        signal.signal(number, signal.SIG_DFL)
    if options := [value for value in (asked, *(values or [])) if value.startswith("--")]:
        match_name(options[0], ("--input", "--variant", "--explain", "--mod", "--threads", "--help"), "option")
    problem = load_here(asked)
    explainer = explainer_for(problem) if explain else None
    modulus = None if mod is None else _read_modulus(problem, mod)
    if values and file:
        raise BadInput("give the values as arguments or with --input, not both")
    if not values and not file and sys.stdin.isatty():
        say(f"Type {' and '.join(p.name for p in problem.parameters)}, then Ctrl-D.")
    try:
        given = "\n".join(values) if values else read_text(None if file == Path("-") else file)
        readings = readings_in(problem, given, say)
    except BadInput as error:
        cause = error.cause if values else str(error)  # arguments have no lines
        if values and len(values) == 1 and os.path.isfile(values[0]):  # noqa: PTH113 (Path raises on a long name)
            raise BadInput(f"to read the values from a file, write --input {shlex.quote(values[0])}") from None
        # A script gets one line, as from every other error.
        separator = "\n" if sys.stderr.isatty() else " | "
        raise BadInput(separator.join((cause, *introduction(problem, asked)))) from None
    with redirect_stdout(sys.stderr), following_long_jobs():  # whatever a variant prints is no part of the answer
        answer = _answer_to_all(solver_for(problem, variant, say), readings)
    if modulus and answer < 0:
        say(f"The answer itself is {answer}.")
    answer = answer % modulus if modulus else answer
    text = "\n".join([answer_text(as_json_value(answer)), *map(str, explainer(*readings[0].args) if explainer else ())])
    print(printable(text) if sys.stdout.isatty() else text)


def _answer_to_all(solver: Callable[..., Any], readings: list[Reading]) -> Any:
    """Return the answer, unless it depends on how the input is read."""
    first, *others = readings
    answer = solver(*first.args)
    for other in others:
        if (its_answer := solver(*other.args)) != answer:
            ours, theirs = (value_text(as_json_value(each), 40) for each in (answer, its_answer))
            both = f"{first.phrase} the answer is {ours}, and {other.phrase} it is {theirs}"
            raise BadInput(f"the input can be read in two ways: {both}: {other.advice}")
    return answer


def _read_modulus(problem: LoadedProblem, text: str) -> int:
    if not isinstance(problem.answer, Integer):
        raise BadInput(
            f"--mod needs a whole number for an answer, and {problem.name} gives {problem.answer.annotation()}"
        )
    if written := re.fullmatch(r"(?:1e|10\^|10\*\*)([0-9]{1,2}) *\+ *([0-9]{1,9})", text.strip()):
        return int(10 ** int(written[1])) + int(written[2])
    return Integer(low=1).from_text("--mod", text)


def _track(finished: Iterable[Item], total: int) -> Iterator[Item]:
    with progress(total, "pieces") as step:
        for item in finished:
            yield item
            step("")


def table(
    asked: ProblemArgument,
    size: Annotated[str, typer.Argument(metavar="N")],
    form: Annotated[str, typer.Option("--format", metavar="|".join(FORMATS), help="bfile holds rows 0..N.")] = "csv",
    threads: Threads = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    checkpoint: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep finished pieces, and resume.")] = None,
) -> None:
    """Print every answer for one size."""
    from maskbench.tables import compute_row
    from maskbench.tables.cluster import connect
    from maskbench.tables.pieces import load_table

    use_threads(threads)
    problem, n = load_here(asked), Integer(low=0).from_text("N", size)
    form, spec = match_name(form, FORMATS, "format"), load_table(problem)
    if form == "bfile" and not spec.has_bfile:
        raise BadInput(f"{problem.name} has no b-file form: use csv or json")
    if n > spec.largest:
        raise OutOfRange(f"the largest {problem.name} table is for N = {spec.largest}")
    with connect(scheduler) if scheduler else nullcontext() as client, following_long_jobs():
        # The largest first, so that a refusal comes at once.
        sizes = range(n, -1, -1) if form == "bfile" else [n]
        rows = [compute_row(problem, each, client, checkpoint, say, _track) for each in sizes]
    terms = list(enumerate(chain.from_iterable(reversed(rows))))
    if form == "json":
        print(json.dumps([dict(zip(spec.columns, term, strict=True)) for term in terms]))
    elif form == "csv":
        print(",".join(spec.columns), *(f"{key},{answer_text(value)}" for key, value in terms), sep="\n")
    else:
        print(*(f"{index} {value}" for index, value in terms), sep="\n")
