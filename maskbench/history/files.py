"""The history of the functions that a problem's file lists, in any repository."""

import hashlib
import json
import os
import pickle
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from maskbench.analysis.changes import USUAL_FACTOR, is_a_step
from maskbench.catalogue.tools import scratch_folder
from maskbench.changes.copies import Copy, copy_of
from maskbench.history.benchmark import JOB_VARIABLE, Benchmark, Finding, Job, Timed, finding_file
from maskbench.history.running import record_machine, run_asv
from maskbench.results import HISTORY_VERSION, Change, History, Series
from maskbench.sides import repository
from maskbench.text.errors import BadInput
from maskbench.worker.problem_code import open_problem

_SUITE = "from maskbench.history.benchmark import benchmarks\n\nglobals().update(benchmarks())\n"


def track(
    root: Path, asked: str | None, files: list[Path], site: Path, say: Callable[[str], None]
) -> tuple[History, bool]:
    """The history over these commits, and whether asv ran everything. asv's site is written to `site`."""
    commits = repository.commits_in(root, asked)
    ran_all, last_timed = True, dict[Benchmark, Timed]()
    with scratch_folder() as scratch:
        working = _built_copy(root, None, files, scratch.resolve())
        if working.build_failure:
            raise BadInput(f"the working tree, which makes the inputs, does not build: {working.build_failure}")
        series = {benchmark: each for file in files for benchmark, each in _benchmarks_in(working, file)}
        _write_settings(root, scratch, site)
        record_machine(scratch)
        for number, commit in enumerate(commits, 1):
            say(f"[{number}/{len(commits)}] {commit[:7]}")
            copy, job_file = _built_copy(root, commit, files, scratch.resolve()), scratch / f"job-{commit}"
            found = dict.fromkeys(series, Finding(gap=f"it does not build: {copy.build_failure}"))
            if not copy.build_failure:
                earlier = {each: last_timed.get(each) for each in series}
                job_file.write_bytes(pickle.dumps(Job(working, copy, earlier)))
                variables = {JOB_VARIABLE: str(job_file), "ASV_PYTHONPATH": os.environ.get("PYTHONPATH", "")}
                options = ("--environment", f"existing:{sys.executable}", "--set-commit-hash", commit, "--show-stderr")
                ran_all &= run_asv(scratch, "run", *options, variables=variables)
                found = {each: _finding_of(job_file, each) for each in series}
            for benchmark, finding in found.items():
                _add(
                    series[benchmark], commit, finding, last_timed[benchmark].commit if benchmark in last_timed else ""
                )
                last_timed |= {benchmark: Timed(commit, copy, finding.seconds)} if finding.seconds else {}
            for spent in set(scratch.resolve().glob("commit-*")) - {each.copy.folder for each in last_timed.values()}:
                shutil.rmtree(spent)
        if last_timed and run_asv(scratch, "publish", "--no-pull"):
            say(f"asv's site is in {site}: serve it with `python -m http.server -d {site}`.")
    known = repository.subjects_and_dates(root, commits)
    subjects, dates = ({commit: known[commit][part] for commit in commits} for part in (0, 1))
    return History(HISTORY_VERSION, subjects, list(series.values()), dates), ran_all and bool(last_timed)


def _built_copy(root: Path, commit: str | None, files: list[Path], scratch: Path) -> Copy:
    copy = copy_of(root, commit, scratch / (f"commit-{commit}" if commit else "working"))
    for file in files:
        copy.borrow(file)
    _ = copy.build_failure  # now, so that no benchmark builds it again
    return copy


def _benchmarks_in(working: Copy, file: Path) -> list[tuple[Benchmark, Series]]:
    """A version is that of the problem's file, which makes the inputs."""
    version, found = hashlib.sha256(file.read_bytes()).hexdigest(), []
    prefix = re.sub(r"\W", "_", str(file.relative_to(working.working).with_suffix("")), flags=re.ASCII)
    with open_problem(str(working.place_of(file)), tree=working.tree_for(file)) as problem:
        size = problem.first_workload.ranked_size
        labels = [re.sub(r"\W", "_", code.name, flags=re.ASCII)[:60] for code in problem.functions]
        for place, (code, label) in enumerate(zip(problem.functions, labels, strict=True)):
            name = f"{prefix}.{label}{f'_{place}' if labels.count(label) > 1 else ''}.track_seconds"
            found.append(
                (
                    Benchmark(name, version, file, place),
                    Series("", "", problem.name, code.name, "generated", {}, size=size),
                )
            )
    return found


def _write_settings(root: Path, folder: Path, site: Path) -> None:
    (folder / "benchmarks").mkdir()
    (folder / "benchmarks/__init__.py").touch()
    (folder / "benchmarks/suite.py").write_text(_SUITE)
    settings = {
        "version": 1,
        "project": root.name,
        "repo": str(root),
        "dvcs": "git",
        "branches": ["HEAD"],
        "environment_type": "existing",
        "launch_method": "spawn",
        "results_dir": str(repository.store_of(root) / "asv-results"),
        "html_dir": str(site.absolute()),
    }
    (folder / "asv.conf.json").write_text(json.dumps(settings))


def _finding_of(job_file: Path, benchmark: Benchmark) -> Finding:
    file = finding_file(job_file, benchmark)
    found: Finding = pickle.loads(file.read_bytes()) if file.exists() else Finding(gap="asv's benchmark failed")
    return found._replace(gap=re.sub(rf"{re.escape(str(job_file.parent.resolve()))}/[^/]+/", "", found.gap))


def _add(series: Series, commit: str, finding: Finding, before: str) -> None:
    if finding.seconds is None:
        series.gaps[commit] = finding.gap
        return
    series.seconds[commit] = finding.seconds
    if finding.ratio and is_a_step(finding.ratio, USUAL_FACTOR):
        series.changes.append(Change(before, commit, finding.ratio.value, None, confirmed=True))
