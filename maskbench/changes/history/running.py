"""Run asv, and read what it stored."""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

from asv.machine import Machine, MachineCollection
from asv.util import UserError

from maskbench.system.tools import process_group
from maskbench.text.errors import BadInput

Key = tuple[str, str, str]  # machine, environment, benchmark


def run_asv(folder: Path, *args: str) -> bool:
    with process_group([sys.executable, "-P", "-m", "asv", *args], cwd=folder, stdout=sys.stderr) as process:
        return process.wait() == 0


def record_machine(folder: Path) -> None:
    """Give asv a machine record if it has none. `asv machine --yes` would replace a name that the user chose.

    `folder` holds asv's settings.
    """
    try:
        MachineCollection.load(Machine.get_unique_machine_name())
    except UserError:
        if not run_asv(folder, "machine", "--yes"):
            raise BadInput("asv could not record this machine") from None


def stored_times(folder: Path) -> Iterator[tuple[Key, str, float]]:
    """Yield each time that was taken on the benchmark's present inputs, with its commit."""
    if not (folder / "benchmarks.json").exists():
        return
    current = json.loads((folder / "benchmarks.json").read_text())
    for path in sorted(folder.glob("*/*.json")):
        stored = json.loads(path.read_text())
        for name, row in stored.get("results", {}).items():
            cell = dict(zip(stored["result_columns"], row, strict=False))
            seconds = (cell.get("result") or [None])[0]
            comparable = ".track_memory" not in name and cell.get("version") == current.get(name, {}).get("version")
            if comparable and seconds and math.isfinite(seconds):
                yield (path.parent.name, stored["env_name"], name), stored["commit_hash"], seconds
