"""maskbench gate and maskbench history."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maskbench.catalogue.checkout import IN_CHECKOUT, ROOT, is_checkout
from maskbench.catalogue.problems import problem_names
from maskbench.cli.terminal import print_markdown, say
from maskbench.report.folders import output_folder, runs_folder
from maskbench.text.errors import BadInput
from maskbench.text.names import match_name
from maskbench.text.wording import printable

if TYPE_CHECKING:
    from maskbench.results import History

_RUN_FROM_HERE = "import os, sys; sys.path.insert(0, os.getcwd()); from maskbench.cli import main; main()"


def _commit_and_files(words: list[str] | None, what: str) -> tuple[str | None, list[Path]]:
    commits = [word for word in words or [] if not word.endswith(".py")]
    if len(commits) > 1:
        raise BadInput(f"give one {what}, and files whose names end in .py, not {commits[0]!r} and {commits[1]!r}")
    return next(iter(commits), None), [Path(word) for word in words or [] if word.endswith(".py")]


def gate(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BASE] [FILE...]", help="A commit, and problems' files. Default: HEAD, and all."),
    ] = None,
    factor: Annotated[float, typer.Option(metavar="X", help="The slowdown that is still allowed.")] = 1.2,
) -> None:
    """Check what has changed since a commit, and race it against its old self."""
    from maskbench.gate import run_gate
    from maskbench.gate.rulings import as_markdown
    from maskbench.sides import repository

    if not 1 < factor < 1e6:
        raise BadInput(f"--factor must be above 1, as 1.2 is for 20% slower, not {factor:g}")
    base, files = _commit_and_files(words, "BASE")
    root = repository.top_folder()
    if is_checkout(root) and not root.samefile(ROOT) and not files:  # its variants must be built with its own headers
        os.chdir(root)
        os.execv(sys.executable, [sys.executable, "-c", _RUN_FROM_HERE, *sys.argv[1:]])
    commit = repository.commit_named(root, base or "HEAD")
    found = run_gate(root, commit, files, factor, say)
    print_markdown(as_markdown(found, commit, factor))
    raise typer.Exit(any(ruling.failure for ruling in found.rulings))


def history(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RANGE] [FILE...]", help="A git range, and problems' files. Default: HEAD alone."),
    ] = None,
    problems: Annotated[
        list[str] | None, typer.Option("--problem", metavar="NAME", help="Time only this one of ours. Can be repeated.")
    ] = None,
) -> None:
    """Time commits with asv, and plot the history."""
    from maskbench.changes.finding import problems_in
    from maskbench.history import files as of_files
    from maskbench.report import write_report
    from maskbench.results import save
    from maskbench.sides import repository

    commits, files = _commit_and_files(words, "RANGE")
    if files and problems:
        raise BadInput("give --problem or FILE, not both")
    if problems or not (files or _has_its_own_problems()):
        _history_of_ours(commits, problems or problem_names())
    root = repository.top_folder()
    if not (listing := [each for each in problems_in(root, files) if each.is_file()]):
        raise BadInput(
            "history needs a file that lists FUNCTIONS: `maskbench init bench/NAME.py --functions` writes one"
        )
    repository.commits_in(root, commits)  # so that a bad range leaves no folder
    with output_folder(None, ()) as folder:
        record, ran_all = of_files.track(root, commits, listing, folder / "asv", say)
        save(folder / "history.json", record)
        say(f"Report: {write_report([], record, folder)}")
    _print_changes(record, "No confirmed change.")
    raise typer.Exit(not ran_all)


def _has_its_own_problems() -> bool:
    """Whether the working folder is in another repository than a checkout, where our own are meant."""
    from maskbench.changes.finding import problems_in
    from maskbench.sides import repository

    try:
        root = repository.top_folder()
        return not is_checkout(root) and bool(problems_in(root, []))
    except BadInput:
        return not IN_CHECKOUT


def _history_of_ours(commits: str | None, problems: list[str]) -> None:
    from maskbench.history import built_in
    from maskbench.report import write_report
    from maskbench.results import Results, load, save

    record, ran_all = built_in.track(commits, [match_name(each, problem_names(), "problem") for each in problems], say)
    latest = sorted(runs_folder().glob("*/results.json"), key=lambda path: path.stat().st_mtime)[-1:]
    with output_folder(None, ()) as folder:
        save(folder / "history.json", record)
        runs = [each for each in map(load, latest) if isinstance(each, Results)]
        say(f"Report: {write_report(runs, record, folder)}")
    _print_changes(record, f"No confirmed change of {built_in.THRESHOLD} times or more.")
    raise typer.Exit(not ran_all)


def _print_changes(record: "History", if_none: str) -> None:
    from maskbench.report.histories import change_text

    confirmed = [(series, change) for series in record.series for change in series.changes if change.confirmed]
    for series, change in confirmed:
        print(printable(f"{series.problem} {series.variant} ({series.workload}): {change_text(change)}"))
    if not confirmed:
        print(if_none)
    for series in record.series:
        for commit, cause in series.gaps.items():
            print(printable(f"{series.problem} {series.variant} has no time at {commit[:7]}: {cause}"))
