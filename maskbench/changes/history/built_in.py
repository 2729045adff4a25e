"""The history of our own variants, from the asv suite in a checkout. A step is confirmed by the gate's own race."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from maskbench import results
from maskbench.analysis.statistics import Ratio
from maskbench.changes.history import asv_site
from maskbench.changes.history.running import Key, record_machine, run_asv, stored_times
from maskbench.changes.judging import Matter, rule_on
from maskbench.changes.pairs import built_in_variants, pair_of
from maskbench.changes.steps import is_a_step
from maskbench.entrants.variants import variant
from maskbench.loading.problem_files import load_problem
from maskbench.racing.provenance import is_dirty
from maskbench.results import Change, History, Series
from maskbench.sides import repository
from maskbench.sides.making import side_maker
from maskbench.sides.side import Side
from maskbench.supervising.launcher import shared_launcher
from maskbench.system.checkout import ROOT, require_checkout
from maskbench.text.errors import BadInput

_ONCE_IN_THE_MATRIX = (
    "-graphillion2.1"  # version 1.0's environments have this in their names, and are otherwise the same
)
_CONFIG = ROOT / "asv.conf.json"
_REMEMBERED = ROOT / ".asv/history.json"  # so that no change is rerun twice


def asv(*args: str) -> bool:
    return run_asv(ROOT, *args)


def track(asked: str | None, problems: list[str], factor: float, say: Callable[[str], None]) -> tuple[History, bool]:
    """Measure the commits.

    Return the history of all that is measured so far, and whether every benchmark asked for gave a number.
    """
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
    _confirm_changes(history, factor, say)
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
    """Return the size that benchmarks/suite.py times this variant at."""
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


def _confirm_changes(history: History, factor: float, say: Callable[[str], None]) -> None:
    """Race each variant across each step that asv's times suggest, since asv times the commits apart."""
    earlier = results.load(_REMEMBERED) if _REMEMBERED.exists() else None
    known = {
        (_key(series), change.before, change.after): change
        for series in (earlier.series if isinstance(earlier, History) else [])
        for change in series.changes
        if change.rerun_ratio
    }
    suspects: dict[tuple[str, str], list[Series]] = defaultdict(list)
    for series in history.series:
        for (before, old), (after, new) in pairwise(series.seconds.items()):
            if max(new / old, old / new) > factor:
                suspects[before, after].append(series)
    for (before, after), group in suspects.items():
        unknown = [series for series in group if (_key(series), before, after) not in known]
        ratios = _race_commits(before, after, unknown, factor, say) if unknown else []
        raced = dict(zip(map(_key, unknown), ratios, strict=True))
        for series in group:
            change = Change(before, after, series.seconds[after] / series.seconds[before], None, confirmed=False)
            if ratio := raced.get(_key(series)):
                change.rerun_ratio, change.confirmed = ratio.value, is_a_step(ratio, factor)
            series.changes.append(known.get((_key(series), before, after), change))
    _REMEMBERED.parent.mkdir(exist_ok=True)
    results.save(_REMEMBERED, history)


def _race_commits(
    before: str, after: str, group: list[Series], factor: float, say: Callable[[str], None]
) -> list[Ratio | None]:
    """Return each variant's time at the later commit over that at the earlier, or None where it cannot be had."""
    with side_maker(ROOT, [], []) as maker, shared_launcher():
        sides = maker.check_out(after, before)
        ratios = []
        for number, series in enumerate(group, 1):
            say(f"[{number}/{len(group)}] Racing {series.label} at {before[:8]} and {after[:8]}.")
            ratios.append(_race_variant(series, sides, factor))
        return ratios


def _race_variant(series: Series, sides: list[Side], factor: float) -> Ratio | None:
    if series.size is None:  # the checkout no longer has it
        return None
    problem = load_problem(series.problem)
    assert problem.folder
    new, old = (built_in_variants(side, problem.folder).get(series.variant) for side in sides)
    if not (new and old):
        return None
    sizes = [series.size]
    workload = replace(problem.workloads[series.workload], sizes=sizes, full_sizes=sizes, ranked_size=series.size)
    pair = pair_of(*(replace(each, header=each.header._replace(comfortable_size=series.size)) for each in (new, old)))
    matter = Matter(replace(problem, workloads={series.workload: workload}), pair, factor, True, False, lambda: True)
    return next((each.timing.ratio for each in rule_on(matter) if each.timing), None)


def config_for_trial(folder: Path) -> str:
    """Write asv's settings with the results kept in this folder, so that the stored history is left as it is."""
    config = json.loads(_CONFIG.read_text())
    paths: dict[str, object] = {key: str(ROOT / config[key]) for key in ("repo", "benchmark_dir", "env_dir")}
    paths["install_command"] = [each.replace("{conf_dir}", str(ROOT)) for each in config["install_command"]]
    (trial := folder / "asv.conf.json").write_text(json.dumps({**config, **paths, "results_dir": f"{folder}/results"}))
    return str(trial)
