"""maskbench gate and maskbench history."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maskbench.catalogue.problems import problem_names
from maskbench.changes import USUAL_FACTOR
from maskbench.cli.terminal import Copy, Json, print_markdown, say
from maskbench.report.folders import output_folder, runs_folder
from maskbench.system.checkout import IN_CHECKOUT, ROOT, is_checkout
from maskbench.text.errors import BadInput
from maskbench.text.names import match_name
from maskbench.text.wording import printable

if TYPE_CHECKING:
    from maskbench.results import History

_RUN_FROM_A_CHECKOUT = "import sys; sys.path.insert(0, sys.argv.pop(1)); from maskbench.cli import main; main()"

Only = Annotated[
    list[str] | None,
    typer.Option(metavar="TEXT", help="Run only the jobs and functions whose names hold this. Can be repeated."),
]


def _commit_and_files(words: list[str] | None, what: str) -> tuple[str | None, list[Path]]:
    commits = [word for word in words or [] if not word.endswith(".py")]
    if len(commits) > 1:
        raise BadInput(f"give one {what}, and files whose names end in .py, not {commits[0]!r} and {commits[1]!r}")
    return next(iter(commits), None), [Path(word) for word in words or [] if word.endswith(".py")]


def _checked_factor(factor: float) -> float:
    if not 1 < factor < 1e6:
        raise BadInput(f"--factor must be above 1, as 1.2 is for 20% slower, not {factor:g}")
    return factor


def gate(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BASE] [FILE...]", help="A commit, and bench files. Default: HEAD, and all."),
    ] = None,
    factor: Annotated[float, typer.Option(metavar="X", help="The slowdown that is still allowed.")] = USUAL_FACTOR,
    only: Only = None,
    accepted: Annotated[
        list[str] | None,
        typer.Option("--accept", metavar="NAME", help="A job or function whose change is meant. Can be repeated."),
    ] = None,
    copy: Copy = None,
    as_json: Json = False,
) -> None:
    """Fail if the working tree changes an answer, or is slower than at a commit."""
    from maskbench.changes.gate import run_gate
    from maskbench.changes.gate.state import GateRequest
    from maskbench.changes.gate.wording import as_json_value, as_markdown
    from maskbench.sides import repository

    base, files = _commit_and_files(words, "BASE")
    request = GateRequest(base or "HEAD", files, _checked_factor(factor), only or [], accepted or [], copy or [])
    root = repository.top_folder(Path.cwd())
    if is_checkout(root) and not root.samefile(ROOT):  # its variants must be built with its own headers
        os.execv(sys.executable, [sys.executable, "-P", "-c", _RUN_FROM_A_CHECKOUT, str(root), *sys.argv[1:]])
    found = run_gate(root, request, say)
    if as_json:
        print(json.dumps(as_json_value(found)))
    else:
        print_markdown(as_markdown(found))
    for row in [row for row in found.rows if row.ruling.status == 2][:1]:
        say(f"maskbench: {row.label} {row.ruling.words}: {' '.join(row.ruling.reason.split())}")
    raise typer.Exit(found.status)


def history(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RANGE] [FILE...]", help="A git range, and bench files. Default: HEAD alone, and all."),
    ] = None,
    factor: Annotated[float, typer.Option(metavar="X", help="The least step that is marked.")] = USUAL_FACTOR,
    only: Only = None,
    copy: Copy = None,
    problems: Annotated[
        list[str] | None, typer.Option("--problem", metavar="NAME", help="Time only this one of ours. Can be repeated.")
    ] = None,
) -> None:
    """Time each commit of a range, and plot the history."""
    from maskbench.changes.finding import NOTHING_TO_RUN, working_jobs
    from maskbench.changes.history import asv_site
    from maskbench.changes.history.files import HistoryRequest, track
    from maskbench.report import write_report
    from maskbench.results import save
    from maskbench.sides import repository

    commits, files = _commit_and_files(words, "RANGE")
    if files and problems:
        raise BadInput("give --problem or FILE, not both")
    if problems or not (files or _is_in_another_repository()):
        if only is not None or copy:
            raise BadInput("--only and --copy are for bench files: choose among our problems with --problem")
        _history_of_ours(commits, problems or problem_names(), _checked_factor(factor))
    root = repository.top_folder(Path.cwd())
    if not (jobs := [job for job in working_jobs(root, files) if not job.has_variants]):
        raise BadInput(NOTHING_TO_RUN)
    request = HistoryRequest(
        repository.commits_in(root, commits), jobs, _checked_factor(factor), only or [], copy or []
    )
    with output_folder(None, ()) as folder:
        record, tracked = track(root, request, say)
        save(folder / "history.json", record)
        has_times = any(series.seconds for series in record.series)
        if has_times and asv_site.publish(root, root.name, asv_site.store(root, tracked), site := folder / "asv"):
            say(f"asv's site is in {site}: serve it with `python -m http.server -d {site}`.")
        say(f"Report: {write_report([], record, folder)}")
    _print_changes(record)
    raise typer.Exit(not has_times)


def _is_in_another_repository() -> bool:
    """Return whether history is asked of the user's own repository, and not of our problems."""
    from maskbench.changes.finding import working_jobs
    from maskbench.sides import repository

    try:
        root = repository.top_folder(Path.cwd())
    except BadInput:
        return not IN_CHECKOUT
    return not is_checkout(root) and (not IN_CHECKOUT or bool(working_jobs(root, [])))


def _history_of_ours(commits: str | None, problems: list[str], factor: float) -> None:
    from maskbench.changes.history import built_in
    from maskbench.report import write_report
    from maskbench.results import Results, load, save

    record, ran_all = built_in.track(
        commits, [match_name(each, problem_names(), "problem") for each in problems], factor, say
    )
    latest = sorted(runs_folder().glob("*/results.json"), key=lambda path: path.stat().st_mtime)[-1:]
    with output_folder(None, ()) as folder:
        save(folder / "history.json", record)
        runs = [each for each in map(load, latest) if isinstance(each, Results)]
        say(f"Report: {write_report(runs, record, folder)}")
    _print_changes(record)
    raise typer.Exit(not ran_all)


def _print_changes(record: "History") -> None:
    from maskbench.report.histories import change_text, line_text

    confirmed = [(series, change) for series in record.series for change in series.changes if change.confirmed]
    for series, change in confirmed:
        print(printable(f"{series.label}: {change_text(change)}"))
        for line in change.lines:
            print(printable(f"  {line_text(line)}"))
    if not confirmed:
        print("No confirmed change in speed.")
    for series in record.series:
        for commit, change_made in series.accepted.items():
            print(printable(f"{series.problem} {series.variant} has an accepted change at {commit[:7]}: {change_made}"))
        for commit, cause in series.gaps.items():
            print(printable(f"{series.problem} {series.variant} has no time at {commit[:7]}: {cause}"))
