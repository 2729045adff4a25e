"""The gate rules on three times at every size, and on memory. The workers' clocks move only when the code says so."""

import json
from pathlib import Path

import pytest
from projects import BENCH, BENCH_FILE, LIBRARY, Project, commit_all

LIBRARY_TEXT = """
import functools
from scripted_clock import spend
@functools.cache
def ready():
    spend({start_up})
@functools.cache
def table(length):
    spend({first} * (length > 1))
def total(items):
    ready(), table(len(items))
    spend({small} if len(items) < 4 else {large})
    return sum(items) + (b"x" * ({memory} * (len(items) == 4))).count(1)
"""
USUAL = {"start_up": 0.1, "first": 0.01, "small": 1e-5, "large": 1e-4, "memory": 0}
PATH = {"PYTHONPATH": str(Path(__file__).parents[1] / "site-packages")}


def library(**changes):
    return {LIBRARY: LIBRARY_TEXT.format(**USUAL | changes)}


@pytest.mark.parametrize(
    ("changes", "failed"),
    [
        ({"start_up": 0.104, "small": 1.1e-5}, set()),
        ({"first": 0.015}, {("first", "size 2"), ("first", "size 4")}),
        (
            {"start_up": 0.15, "small": 1.5e-5, "memory": 8 << 20},
            {("start-up", None), ("repeated", "size 2"), ("memory", "size 4")},
        ),
    ],
    ids=["within the factor", "first calls", "the other measures"],
)
def test_each_measure_that_changed_has_a_row(tmp_path, changes, failed):
    project = Project(tmp_path, library())
    project.edit(library(**changes))
    done = project.run("gate", "--json", **PATH)
    rows = json.loads(done.stdout)["rulings"]
    assert {(row["measure"], row["input"]) for row in rows if row["status"]} == failed
    assert (done.returncode, len(rows)) == (bool(failed), len(failed) or 1)


def test_history_marks_a_step_of_a_tenth(tmp_path):
    project = Project(tmp_path, {**library(first=0, large=0.01), BENCH_FILE: BENCH})
    project.edit(library(first=0, large=0.011))
    commit_all(project.folder)
    assert project.run("history", "HEAD^..HEAD", "--factor", 1.05, **PATH).returncode == 0
    [stored] = project.folder.glob("reports/runs/*/history.json")
    [[change]] = [each["changes"] for each in json.loads(stored.read_text())["series"]]
    assert change["confirmed"] and change["ratio"] == pytest.approx(1.1, rel=0.01)
