"""Stored results of every version open whole."""

import hashlib
import json

import msgspec
import pytest
from conftest import FIXTURES

import maskbench
from maskbench import results


def stored_and_loaded(path):
    return json.loads(path.read_text()), json.loads(msgspec.json.encode(results.load(path)))


def cells_of(run):
    return [cell for problem in run["problems"] for workload in problem["workloads"] for cell in workload["cells"]]


@pytest.mark.parametrize(
    "name",
    [
        "results-v2.json",
        "results-v3.json",
        "results-v4.json",
        "history-v1.json",
        "1.2.0/results.json",
        "1.2.0/history.json",
    ],
)
def test_later_versions_open_unchanged(name):
    stored, loaded = stored_and_loaded(FIXTURES / name)
    assert without_additions({**loaded, "version": stored["version"]}, stored) == stored


def without_additions(loaded, stored):
    if isinstance(stored, dict):
        return {key: without_additions(loaded[key], value) for key, value in stored.items()}
    if isinstance(stored, list):
        return [without_additions(*pair) for pair in zip(loaded, stored, strict=True)]
    return loaded


def test_version_1_loses_nothing():
    stored, loaded = stored_and_loaded(FIXTURES / "results-v1.json")
    assert (loaded["version"], loaded["settings"]["sets"]) == (4, 1)
    for cell in cells_of(loaded):
        assert (cell["clock"], cell["fault"]) == ("wall", False) and len(cell["samples"]) <= 1
        cell["samples"] = [calls for sample in cell["samples"] for calls in sample["wall"]]
    assert without_additions({**loaded, "version": 1}, stored) == stored


def test_version_1_keeps_its_figures():
    # As version 1.0 worked them out from this file.
    compared = maskbench.load(FIXTURES / "results-v1.json").versus("cython_dense", "cython_bitsliced")
    assert compared[:3] == pytest.approx((412.590815, 408.249070, 416.978733))


def test_version_1_faults(tmp_path):
    run = json.loads((FIXTURES / "results-v1.json").read_text())
    first, second = cells_of(run)[:2]
    first.update(status="wrong", samples=[], message="at (8, 26): expected true, got false")
    second.update(status="crash", samples=[], message="Past the judge's limits, so no fault there: it threw")
    (path := tmp_path / "results.json").write_text(json.dumps(run))
    cells = results.load(path).problems[0].workloads[0].cells[:2]
    assert [(cell.status, cell.fault) for cell in cells] == [("wrong", True), ("out_of_range", False)]
    assert cells[1].message == second["message"]


def test_version_4_opens_with_its_named_inputs_and_repeated_calls():
    stored = FIXTURES / "results-v4.json"
    assert (
        hashlib.sha256(stored.read_bytes()).hexdigest()
        == "301a9bc3b110f452163f5d7158579cf616087c22509f511bf3df2f5d773acd63"
    )
    rows = maskbench.load(stored).rows()
    assert [(row["workload"], row["name"], row["size"]) for row in rows] == [
        ("ten", "plain", None),
        ("ten", "cached", None),
    ]
    assert rows[1]["repeated_seconds"] < rows[0]["repeated_seconds"] and rows[0]["startup_seconds"]
