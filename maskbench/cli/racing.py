"""maskbench run, maskbench report and maskbench history."""

import shlex
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maskbench.catalogue.problems import load_problems
from maskbench.catalogue.variants import variants as all_variants
from maskbench.cli.checking import print_verdict
from maskbench.cli.terminal import Force, Threads, is_narrow, print_table, progress, say, use_threads
from maskbench.report.folders import output_folder, runs_folder
from maskbench.text.errors import BadInput
from maskbench.text.names import match_name
from maskbench.text.wording import printable

if TYPE_CHECKING:
    from maskbench.racing.race import Field
    from maskbench.results import Results

Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Default: a new folder under reports/runs/.")]
REPORT_FILES = ("README.md", "index.html", "plots")
_NARROW_COLUMNS = 4  # of the ranking; the report has the rest


def _fields(problems: list[str], asked: str | None) -> list["Field"]:
    """Who races on each problem. A variant named twice races twice, which shows the machine's noise."""
    everyone = [(problem, all_variants(problem)) for problem in load_problems(problems)]
    if asked is None:
        return everyone
    known = {each.name: None for _, entrants in everyone for each in entrants}
    chosen = [match_name(word.strip(), known, "variant") for word in asked.split(",")]
    fields: list[Field] = [(problem, []) for problem, _ in everyone]
    times: Counter[str] = Counter()
    for name in chosen:
        times[name] += 1
        label = name if times[name] == 1 else f"{name}#{times[name]}"
        for (_, entrants), (_, field) in zip(everyone, fields, strict=True):
            field += [replace(each, name=label) for each in entrants if each.name == name]
    return [(problem, field) for problem, field in fields if field]


def _print_rankings(run: "Results") -> None:
    from maskbench.report.rankings import ranking_table

    for problem in run.problems:
        for workload in problem.workloads:
            table = ranking_table(run, problem, workload)
            print(f"\n{problem.name}: {table.caption}")
            shown = slice(_NARROW_COLUMNS if is_narrow() else None)
            print_table(table.columns[shown], [r.cells[shown] for r in table.rows], [r.marked for r in table.rows])
            for name, *_, note in (row.cells for row in table.rows if is_narrow() and row.cells[-1]):
                print(printable(f"  {name}: {note}"))
        for entrant in problem.entrants:
            if entrant.check.is_fault:
                print_verdict(entrant.check)


def run(
    problems: Annotated[list[str] | None, typer.Argument(metavar="[PROBLEM...]", help="Default: all.")] = None,
    variants: Annotated[str | None, typer.Option(metavar="A,B", help="Only these variants.")] = None,
    files: Annotated[list[Path] | None, typer.Option("--with", metavar="FILE", help="Enter your own solution.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Longer ladders, reach and cold start.")] = False,
    threads: Threads = None,
    out: Out = None,
    force: Force = False,
) -> None:
    """Check the variants, race them and write the report."""
    from maskbench.languages import open_solutions
    from maskbench.racing import race

    use_threads(threads)
    if files and len(problems or []) != 1:
        raise BadInput("--with needs exactly one PROBLEM")
    fields, settings = _fields(problems or [], variants), race.settings_for(full, bool(files))
    with ExitStack() as stack:
        for problem, field in fields if files else []:
            field += stack.enter_context(open_solutions(problem, list(dict.fromkeys(files or []))))
        folder = stack.enter_context(output_folder(out, () if force else ("results.json", *REPORT_FILES)))
        try:
            with progress(race.count_steps(fields, settings), log=True) as step:
                results = race.race(fields, settings, folder / "results.json", step)
        except KeyboardInterrupt:
            say(f"Stopped. To draw what was finished: maskbench report {shlex.quote(str(folder / 'results.json'))}")
            raise
        from maskbench.report import write_report

        _print_rankings(results)
        say(f"\nReport: {write_report([results], None, folder)}")
    raise typer.Exit(race.found_fault(results))


def report(
    paths: Annotated[
        list[Path], typer.Argument(metavar="RESULTS...", help="results.json files, and one history.json.")
    ],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: beside a single results.json.")] = None,
    force: Force = False,
) -> None:
    """Redraw the report from saved results, without measuring."""
    from maskbench.results import History, Results, load

    records = [load(path) for path in paths]
    histories = [record for record in records if isinstance(record, History)]
    if len(histories) > 1:
        raise BadInput("give one history.json at most: it holds every machine's series already")
    from maskbench.report import holds_only_ours, write_report

    if out is None and len(paths) == 1 and (paths[0].is_dir() or paths[0].name == "results.json"):
        out = paths[0] if paths[0].is_dir() else paths[0].parent
        force = force or holds_only_ours(out)  # which these results can draw again
    with output_folder(out, () if force else REPORT_FILES) as folder:
        runs = [record for record in records if isinstance(record, Results)]
        say(f"Report: {write_report(runs, histories[0] if histories else None, folder)}")


def history(
    commits: Annotated[str | None, typer.Argument(metavar="[RANGE]", help="A git range. Default: HEAD alone.")] = None,
) -> None:
    """Time commits with asv, and plot each variant's history. Needs a checkout."""
    from maskbench import history as past
    from maskbench.report import write_report
    from maskbench.report.histories import change_text
    from maskbench.results import Results, load, save

    record, measured_all = past.track(commits, say)
    latest = sorted(runs_folder().glob("*/results.json"), key=lambda path: path.stat().st_mtime)[-1:]
    with output_folder(None, ()) as folder:
        save(folder / "history.json", record)
        runs = [each for each in map(load, latest) if isinstance(each, Results)]
        say(f"Report: {write_report(runs, record, folder)}")
    confirmed = [(series, change) for series in record.series for change in series.changes if change.confirmed]
    for series, change in confirmed:
        print(printable(f"{series.problem} {series.variant} ({series.workload}): {change_text(change)}"))
    if not confirmed:
        print(f"No confirmed change of {past.THRESHOLD} times or more.")
    raise typer.Exit(not measured_all)
