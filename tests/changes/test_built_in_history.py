"""The asv benchmarks, and what history makes of asv's files. .ci/asv runs asv itself."""

import json
import runpy

import numpy as np
import pytest
from conftest import refusal
from typer.testing import CliRunner

from maskbench import solver
from maskbench.analysis.statistics import Ratio
from maskbench.catalogue.problems import problem_names
from maskbench.changes.history import built_in as history
from maskbench.cli import app
from maskbench.entrants.variants import variant, variants
from maskbench.loading.problem_files import load_problem
from maskbench.sides import repository
from maskbench.system.checkout import ROOT

SUITE = {name: each for name, each in runpy.run_path(ROOT / "benchmarks/suite.py").items() if hasattr(each, "time_all")}


def test_every_variant_has_benchmarks_under_its_own_name():
    found = {tuple(each.time_all.benchmark_name.split(".")[:2]) for each in SUITE.values()}
    everyone = [(name, each) for name in problem_names() for each in variants(load_problem(name))]
    assert found == {(name.replace("-", "_"), each.name) for name, each in everyone}


def problem_and_backend(benchmark):
    problem_name, variant_name, _ = benchmark.time_all.benchmark_name.split(".")
    return problem_name, variant(load_problem(problem_name), variant_name).header.backend


# These two decide how a benchmark gets its inputs and its solver. The conformance tests run every variant.
ONE_OF_EACH_KIND = {problem_and_backend(each): name for name, each in SUITE.items()}


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND.values())
def test_benchmark_gives_a_number(name):
    benchmark = SUITE[name]()
    try:
        benchmark.setup()
    except NotImplementedError:
        pytest.skip("its optional package is not installed")
    solve, answers = benchmark.solve, []
    benchmark.solve = lambda *args: answers.append((solve(*args), np.ones(40 << 20, np.uint8).sum())[0])
    assert benchmark.track_memory() > 35 << 20, "the 40 MiB taken beside each call is seen"
    problem_name, variant_name, method = benchmark.time_all.benchmark_name.split(".")
    problem = load_problem(problem_name)
    workload = problem.workloads[method.removeprefix("time_")]
    comfortable = variant(problem, variant_name).header.comfortable_size
    size = max((size for size in workload.full_sizes if size < comfortable), default=workload.full_sizes[0])
    assert answers == [solver(problem_name)(*args) for args in workload.inputs(size)]


def test_only_a_rerun_confirms_a_change(tmp_path, monkeypatch):
    commits = [letter * 40 for letter in "abc"]
    stored = {
        "toy.steady.time_w": (1.0, 1.1, 0.95),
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
        record = {"commit_hash": commit, "env_name": "env" if index else "env-graphillion2.1", "results": rows}
        record["result_columns"] = ["result", "params", "version", "started_at"]
        (tmp_path / f"box/{2 - index}.json").write_text(json.dumps(record))
    reruns = []

    def race_commits(before, after, group, factor, say):
        reruns.append((before, after, {series.variant for series in group}))
        found = {"slowed": 2.9, "noisy": 1.02}
        return [Ratio(ratio := found[series.variant], 0.99 * ratio, 1.01 * ratio, 9) for series in group]

    monkeypatch.setattr(repository, "subjects_and_dates", lambda *args: dict.fromkeys(commits, ("A subject", "")))
    monkeypatch.setattr(history, "_race_commits", race_commits)
    monkeypatch.setattr(history, "_REMEMBERED", tmp_path / "remembered.json")
    for _ in range(2):
        read = history.read_history(tmp_path)
        history._confirm_changes(read, 1.2, print)
        assert [s.variant for s in read.series for change in s.changes if change.confirmed] == ["slowed"]
    assert reruns == [(commits[1], commits[2], {"slowed", "noisy"})]
    seconds = {series.variant: list(series.seconds.values()) for series in read.series}
    assert (seconds["added"], seconds["slowed"], seconds["new_inputs"]) == ([5, 5], [2, 2, 6], [9])


@pytest.mark.parametrize("known", [[], ["my-laptop"]])
def test_a_machine_name_that_the_user_chose_is_kept(tmp_path, monkeypatch, known):
    monkeypatch.setenv("HOME", str(tmp_path))
    stored = {"version": 1, **{name: {"machine": name, "cpu": "mine"} for name in known}}
    (path := tmp_path / ".asv-machine.json").write_text(json.dumps(stored))
    history.record_machine(ROOT)
    after = json.loads(path.read_text())
    assert after == stored if known else len(after) == 2


def test_history_of_one_problem(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(history, "asv", lambda *args: calls.append(args) or True)
    monkeypatch.setattr(history.asv_site, "publish", lambda *args: True)
    monkeypatch.setattr(history, "record_machine", lambda root: None)
    monkeypatch.setattr(history, "stored_times", lambda folder: [])  # or the checkout's own would be raced again
    monkeypatch.setattr(repository, "commits_in", lambda root, asked: ["a" * 40])
    monkeypatch.setattr(history, "_REMEMBERED", tmp_path / "remembered.json")
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(app, ["history", "--problem", "Can_I_Win"]).exit_code == 0
    assert [args[3] for args in calls if args[0] == "run"] == ["^can_i_win\\."]
    assert "did you mean kings" in refusal("history", "--problem", "king")


def test_no_optional_package_is_needed_to_build_the_environment():
    config = json.loads((ROOT / "asv.conf.json").read_text())
    optional = {each.header.requires for name in problem_names() for each in variants(load_problem(name))} - {None}
    tolerated = [command for command in config["install_command"] if "return-code=any" in command]
    assert optional.isdisjoint(config["matrix"]["req"])
    assert all(any(f" {name}==" in command for command in tolerated) for name in optional)
