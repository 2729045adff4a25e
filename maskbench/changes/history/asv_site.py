"""Keep a bench file's history as asv's results, and make asv's site of any results without naming this machine."""

import hashlib
import json
import platform
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from asv import util
from asv.machine import Machine, MachineCollection
from asv.results import Results
from asv.runner import BenchmarkResult

from maskbench.changes.history.files import Tracked
from maskbench.changes.history.running import run_asv
from maskbench.sides import repository
from maskbench.system.tools import scratch_folder

_BENCHMARKS_VERSION = 2  # of asv's benchmarks.json


def this_machine() -> dict[str, str]:
    """Return asv's record of this machine, or the one that it would make."""
    try:
        known: dict[str, str] = MachineCollection.load(Machine.get_unique_machine_name())
    except util.UserError:
        known = Machine.get_defaults()
    return known


def public_names(results: Path) -> dict[str, str]:
    """Map each machine in a folder of results to a name to publish. Only one that the user chose is kept."""
    chosen = {this_machine()["machine"]} - {platform.node()}
    names = sorted(file.parent.name for file in results.glob("*/machine.json"))
    return {name: name if name in chosen else f"machine-{number}" for number, name in enumerate(names, 1)}


def store(root: Path, tracked: list[Tracked]) -> Path:
    """Add these times to the repository's results, and return their folder. Times that are there already stay."""
    folder, machine = repository.store_of(root) / "asv-results", this_machine()
    (folder / machine["machine"]).mkdir(parents=True, exist_ok=True)
    util.write_json(folder / machine["machine"] / "machine.json", machine, Machine.api_version)
    benchmarks = _benchmarks(root, tracked)
    listing = folder / "benchmarks.json"
    earlier = util.load_json(listing, _BENCHMARKS_VERSION) if listing.exists() else {}
    util.write_json(listing, earlier | {each["name"]: each for each in benchmarks}, _BENCHMARKS_VERSION)
    python = ".".join(platform.python_version_tuple()[:2])
    for commit in dict.fromkeys(commit for each in tracked for commit in each.series.seconds):
        milliseconds = 1000 * int(
            repository.git(root, "show", "--no-patch", "--no-show-signature", "--format=%ct", commit)
        )
        results = Results({**machine, "python": python}, {}, commit, milliseconds, python, f"existing-py{python}", {})
        results.load_data(str(folder))
        for benchmark, each in zip(benchmarks, tracked, strict=True):
            if seconds := each.series.seconds.get(commit):
                results.add_result(benchmark, BenchmarkResult([seconds], [None], [None], 0, "", None))
        results.save(str(folder))
    return folder


def _benchmarks(root: Path, tracked: list[Tracked]) -> list[dict[str, Any]]:
    """Describe each function as asv does a benchmark. Its version is that of its file, which makes the inputs."""
    found, times = [], Counter[str]()
    for each in tracked:
        prefix = re.sub(r"\W", "_", str(each.job.path.relative_to(root).with_suffix("")), flags=re.ASCII)
        words = [each.job.key, each.code.name, each.series.workload if each.series.size is None else None]
        label = (
            prefix
            + "."
            + re.sub(r"\W", "_", " ".join(filter(None, words)), flags=re.ASCII)[
                : 120 if each.series.size is None else 60
            ]
        )
        name = f"{label}{f'_{times[label]}' if times[label] else ''}.track_seconds"
        times[label] += 1
        version = hashlib.sha256(
            each.code.source.encode() if each.job.is_a_suite else each.job.path.read_bytes()
        ).hexdigest()
        details = {"params": [], "param_names": [], "type": "track", "unit": "seconds", "code": ""}
        found.append({"name": name, "version": version, **details})
    return found


def publish(root: Path, project: str, results: Path, site: Path) -> bool:
    """Write asv's site from a copy of the results that holds no host name and no path. Return whether asv succeeded."""
    with scratch_folder() as scratch:
        _copy_for_publishing(results, scratch / "results")
        settings = {"version": 1, "project": project, "repo": str(root), "dvcs": "git", "branches": ["HEAD"]}
        folders = {"results_dir": str(scratch / "results"), "html_dir": str(site.absolute())}
        (scratch / "asv.conf.json").write_text(json.dumps(settings | folders))
        return run_asv(scratch, "publish", "--no-pull")


def _copy_for_publishing(results: Path, copy: Path) -> None:
    copy.mkdir()
    shutil.copy(results / "benchmarks.json", copy)
    interpreters: dict[str, str] = {}  # asv names an existing one by its path
    for name, public_name in public_names(results).items():
        (copy / public_name).mkdir()
        for number, file in enumerate(sorted((results / name).glob("*.json"))):
            stored = json.loads(file.read_bytes())
            described = stored.get("params", stored)  # machine.json has its fields at the top
            described["machine"] = public_name
            if "/" in (python := described.get("python", "")):
                short = interpreters.setdefault(python, f"existing-{len(interpreters) + 1}")
                described["python"] = stored["python"] = stored["env_name"] = short
            (copy / public_name / (f"{number}.json" if "params" in stored else file.name)).write_text(
                json.dumps(stored)
            )
