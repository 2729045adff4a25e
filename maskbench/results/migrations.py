"""Bring the JSON of an earlier results.json up to date. Each function takes it one version on."""

from typing import Any

from msgspec import Struct, convert


class _Workload(Struct):
    cells: list[dict[str, Any]] = []


class _Problem(Struct):
    workloads: list[_Workload] = []


class _Shape(Struct):
    """What a migration walks through. It is checked first, so that a damaged file gets the usual message."""

    settings: dict[str, Any]
    problems: list[_Problem] = []


def _from_version_1(run: dict[str, Any]) -> None:
    """Migrate a run of version 1, which timed one process for each entrant, by the wall clock alone."""
    convert(run, _Shape)
    run["settings"]["sets"] = 1
    workloads = (workload for problem in run.get("problems", []) for workload in problem.get("workloads", []))
    for cell in (cell for workload in workloads for cell in workload.get("cells", [])):
        cell["samples"] = [{"set": 0, "wall": cell["samples"]}] if cell.get("samples") else []
        if str(cell.get("message")).startswith("Past the judge's limits"):
            cell["status"] = "out_of_range"
        cell["fault"] = cell.get("status") in ("wrong", "crash")


def _from_version_2(run: dict[str, Any]) -> None:
    """Version 3 only adds: fields that have defaults, and the verdict `unverified`."""


def _from_version_3(run: dict[str, Any]) -> None:
    """Version 4 only adds: fields that have defaults, and the statuses of a time that would be false."""


def migrate(run: dict[str, Any]) -> None:
    for step in (_from_version_1, _from_version_2, _from_version_3)[run["version"] - 1 :]:
        step(run)
        run["version"] += 1
