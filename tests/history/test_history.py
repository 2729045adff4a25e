"""The asv benchmarks, and what history makes of asv's files. experiments/history.py runs asv itself."""

import json
import runpy

import pytest

from maskbench import history
from maskbench.catalogue.checkout import ROOT
from maskbench.catalogue.problems import load_problem, problem_names
from maskbench.catalogue.variants import variants

SUITE = {name: each for name, each in runpy.run_path(ROOT / "benchmarks/suite.py").items() if hasattr(each, "time_all")}


def test_every_variant_has_benchmarks_under_its_own_name():
    found = {tuple(each.time_all.benchmark_name.split(".")[:2]) for each in SUITE.values()}
    everyone = [(name, each) for name in problem_names() for each in variants(load_problem(name))]
    assert found == {(name.replace("-", "_"), each.name) for name, each in everyone}


@pytest.mark.parametrize("name", SUITE)
def test_benchmark_gives_a_number(name):
    benchmark = SUITE[name]()
    try:
        benchmark.setup()
    except NotImplementedError:
        pytest.skip("its optional package is not installed")
    assert benchmark.track_memory() >= 0


def test_only_a_rerun_confirms_a_change(tmp_path, monkeypatch):
    commits = [letter * 40 for letter in "abc"]
    stored = {
        "toy.steady.time_w": (1.0, 1.1, 0.9),
        "toy.added.time_w": (float("nan"), 5.0, 5.0),
        "toy.slowed.time_w": (2.0, 2.0, 6.0),
        "toy.noisy.time_w": (1.0, 1.0, 1.7),
        "toy.new_inputs.time_w": (1.0, 9.0, None),
        "toy.steady.track_memory_w": (1, 100, 1),
    }
    (tmp_path / "box").mkdir()
    (tmp_path / "benchmarks.json").write_text(json.dumps({name: {"version": "now"} for name in stored}))
    for index, commit in enumerate(commits):
        rows = {
            name: [[v[index]], [], "old" if "inputs" in name and not index else "now"] for name, v in stored.items()
        }
        record = {"commit_hash": commit, "env_name": "env", "results": rows}
        record["result_columns"] = ["result", "params", "version", "started_at"]
        (tmp_path / f"box/{2 - index}.json").write_text(json.dumps(record))
    reruns = []

    def rerun(config, before, after, names):
        reruns.append((before, after, names))
        return {("box", "env", "toy.slowed.time_w"): 2.9, ("box", "env", "toy.noisy.time_w"): 1.02}

    monkeypatch.setattr(history, "git", lambda *args: "\n".join(f"{commit} A subject" for commit in commits))
    monkeypatch.setattr(history, "_rerun", rerun)
    monkeypatch.setattr(history, "_REMEMBERED", tmp_path / "remembered.json")
    for _ in range(2):
        read = history.read_history(tmp_path)
        history._confirm_changes(read, {}, print)
        assert [s.variant for s in read.series for change in s.changes if change.confirmed] == ["slowed"]
    assert reruns == [(commits[1], commits[2], {"toy.slowed.time_w", "toy.noisy.time_w"})]
    seconds = {series.variant: list(series.seconds.values()) for series in read.series}
    assert (seconds["added"], seconds["slowed"], seconds["new_inputs"]) == ([5, 5], [2, 2, 6], [9])
