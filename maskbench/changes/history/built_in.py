"""The history of our own variants, from the asv suite in a checkout. A large change is confirmed by a rerun."""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from maskbench import results
from maskbench.analysis.statistics import Ratio
from maskbench.changes.history import asv_site
from maskbench.changes.history.running import Key, record_machine, run_asv, stored_times
from maskbench.changes.steps import is_a_step
from maskbench.entrants.variants import variant
from maskbench.loading.problem_files import load_problem
from maskbench.racing.provenance import is_dirty
from maskbench.results import Change, History, Series
from maskbench.sides import repository
from maskbench.system.checkout import ROOT, require_checkout
from maskbench.text.errors import BadInput

THRESHOLD = 1.5  # asv times each commit apart from the others, so a smaller step may be noise
_RERUN_ROUNDS = 4
_ONCE_IN_THE_MATRIX = (
    "-graphillion2.1"  # version 1.0's environments have this in their names, and are otherwise the same
)
_CONFIG = ROOT / "asv.conf.json"
_REMEMBERED = ROOT / ".asv/history.json"  # so that no change is rerun twice


def asv(*args: str) -> bool:
    return run_asv(ROOT, *args)


def track(asked: str | None, problems: list[str], say: Callable[[str], None]) -> tuple[History, bool]:
    """The history of everything measured so far, and whether every benchmark asked for gave a number."""
    require_checkout("history")
    commits = repository.commits_in(ROOT, asked)
    if is_dirty():
        say("asv measures commits, so the uncommitted changes in this checkout are not timed.")
    record_machine(ROOT)
    measured_all = True
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as hashes:
        hashes.write("\n".join(commits))
        hashes.flush()
        # asv saves only after a commit, so each problem gets an invocation of its own.
        for problem in dict.fromkeys(problems):
            selection = f"^{problem.replace('-', '_')}\\."
            measured_all &= asv("run", f"HASHFILE:{hashes.name}", "--bench", selection, "--skip-existing-successful")
    config = json.loads(_CONFIG.read_text())
    history = read_history(ROOT / config["results_dir"])
    _confirm_changes(history, say)
    results_folder = ROOT / config["results_dir"]
    if history.series and asv_site.publish(ROOT, config["project"], results_folder, ROOT / config["html_dir"]):
        say(f"asv's site is in {config['html_dir']}: serve it with `asv preview`.")
    public_names = asv_site.public_names(results_folder)
    for series in history.series:
        series.machine = public_names.get(series.machine, "machine")
        series.environment = "existing" if series.environment.startswith("existing") else series.environment
    return history, measured_all


def _timings(folder: Path) -> Iterator[tuple[Key, str, float]]:
    for (machine, environment, name), commit, seconds in stored_times(folder):
        yield (machine, environment.replace(_ONCE_IN_THE_MATRIX, ""), name), commit, seconds


def read_history(folder: Path) -> History:
    timed: dict[Key, dict[str, float]] = defaultdict(dict)
    for key, commit, seconds in _timings(folder):
        timed[key][commit] = seconds
    known = repository.subjects_and_dates(ROOT, (commit for times in timed.values() for commit in times))
    commits = {commit: subject for commit, (subject, _) in known.items()}
    series = []
    for (machine, environment, name), times in sorted(timed.items()):
        problem, variant_name, method = name.split(".")
        in_order = {commit: times[commit] for commit in commits if commit in times}
        names = problem.replace("_", "-"), variant_name, method.removeprefix("time_")
        series.append(Series(machine, environment, *names, in_order, size=_size_of(*names)))
    return History(results.HISTORY_VERSION, commits, series, {commit: date for commit, (_, date) in known.items()})


def _size_of(problem_name: str, variant_name: str, workload_name: str) -> int | None:
    """As benchmarks/suite.py chooses it."""
    with suppress(BadInput, KeyError):
        problem = load_problem(problem_name)
        sizes, comfortable = (
            problem.workloads[workload_name].full_sizes,
            variant(problem, variant_name).header.comfortable_size,
        )
        return max((size for size in sizes if size < comfortable), default=sizes[0])
    return None


def _key(series: Series) -> Key:
    return (
        series.machine,
        series.environment,
        f"{series.problem.replace('-', '_')}.{series.variant}.time_{series.workload}",
    )


def is_confirmed(ratio: float, rerun_ratio: float | None) -> bool:
    """The two measurements stand for the ends of an interval."""
    both = (ratio, rerun_ratio or 1)
    return is_a_step(Ratio(ratio, min(both), max(both), sets=2), THRESHOLD)


def _confirm_changes(history: History, say: Callable[[str], None]) -> None:
    earlier = results.load(_REMEMBERED) if _REMEMBERED.exists() else None
    reruns = {
        (_key(series), change.before, change.after): change.rerun_ratio
        for series in (earlier.series if isinstance(earlier, History) else [])
        for change in series.changes
    }
    steps: dict[tuple[str, str], list[tuple[Series, float]]] = defaultdict(list)
    for series in history.series:
        for (before, old), (after, new) in pairwise(series.seconds.items()):
            if max(new / old, old / new) >= THRESHOLD:
                steps[before, after].append((series, new / old))
    for (before, after), suspects in steps.items():
        if names := {_key(s)[2] for s, _ in suspects if not reruns.get((_key(s), before, after))}:
            say(f"Rerunning {len(names)} benchmarks at {before[:8]} and {after[:8]}, interleaved.")
            reruns |= {(key, before, after): ratio for key, ratio in _rerun(before, after, names).items()}
        for series, ratio in suspects:
            again = reruns.get((_key(series), before, after))
            series.changes.append(Change(before, after, ratio, again, is_confirmed(ratio, again)))
    _REMEMBERED.parent.mkdir(exist_ok=True)
    results.save(_REMEMBERED, history)


def config_for_trial(folder: Path) -> str:
    """asv's settings, with the results kept in this folder, so that the stored history stays as it was measured."""
    config = json.loads(_CONFIG.read_text())
    paths: dict[str, object] = {key: str(ROOT / config[key]) for key in ("repo", "benchmark_dir", "env_dir")}
    paths["install_command"] = [each.replace("{conf_dir}", str(ROOT)) for each in config["install_command"]]
    (trial := folder / "asv.conf.json").write_text(json.dumps({**config, **paths, "results_dir": f"{folder}/results"}))
    return str(trial)


def _rerun(before: str, after: str, names: set[str]) -> dict[Key, float]:
    with tempfile.TemporaryDirectory() as scratch:
        selection = f"^({'|'.join(map(re.escape, names))})$"
        rounds = ("--interleave-rounds", "--attribute", f"rounds={_RERUN_ROUNDS}")
        asv("continuous", "--config", config_for_trial(Path(scratch)), *rounds, "--bench", selection, before, after)
        times = {(key, commit): seconds for key, commit, seconds in _timings(Path(scratch, "results"))}
    return {
        key: new / times[key, before]
        for (key, commit), new in times.items()
        if commit == after and (key, before) in times
    }
