"""Put harmless and slowed changes through the gate and through `asv continuous`, beside two busy processes.

Both get the library's whole suite and the factor 1.2. asv's environment is made beforehand, and is not timed.
Run it with a folder that holds a clone of the library: python beside_asv.py FOLDER LIBRARY [CHANGES]
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from planting import COMMENT, GATE, LIBRARIES, SLOWDOWN, clone_of, commit, plant

ASV = [sys.executable, "-P", "-m", "asv"]
PYTHON = f"--environment=virtualenv:{sys.version_info.major}.{sys.version_info.minor}"


def flagged_by_the_gate(clone: Path) -> set[str]:
    done = subprocess.run([*GATE, "HEAD^"], cwd=clone, capture_output=True, text=True)
    return {row["function"] for row in json.loads(done.stdout)["rulings"] if row["status"]}


def flagged_by_asv(clone: Path) -> set[str]:
    command = [*ASV, "continuous", PYTHON, "--factor=1.2", "HEAD^", "HEAD"]
    printed = subprocess.run(command, cwd=clone, capture_output=True, text=True).stdout
    assert re.search("CHANGED|PERFORMANCE", printed), printed
    return set(re.findall(r"^\| \+ .*\| (\S+) +\|$", printed, re.MULTILINE))


TOOLS: dict[str, Callable[[Path], set[str]]] = {"gate": flagged_by_the_gate, "asv": flagged_by_asv}


def try_changes(clone: Path, name: str, count: int) -> None:
    slow, seconds = LIBRARIES[name]["slow"], {tool: list[float]() for tool in TOOLS}
    false_alarms, misses = dict.fromkeys(TOOLS, 0), dict.fromkeys(TOOLS, 0)
    for number in range(2 * count):
        slowed = {slow["benchmark"]} if number % 2 else set()
        plant(clone, slow["place"], f"{SLOWDOWN if slowed else COMMENT}  # {number}")
        commit(clone)
        for tool, run in TOOLS.items():
            start, flagged = time.monotonic(), run(clone)
            seconds[tool].append(time.monotonic() - start)
            false_alarms[tool] += bool(flagged - slowed)
            misses[tool] += bool(slowed - flagged)
            print(f"{'slowed' if slowed else 'harmless'}, {tool}: {seconds[tool][-1]:.0f} s, {flagged}", flush=True)
        subprocess.run(["git", "reset", "-q", "--hard", "HEAD^"], cwd=clone, check=True)
    for tool in TOOLS:
        mean = statistics.mean(seconds[tool])
        print(f"{tool}: {false_alarms[tool]} runs with a false alarm, {misses[tool]} misses, {mean:.1f} s a run")


if __name__ == "__main__":
    with clone_of(Path(sys.argv[1]), sys.argv[2]) as made:
        os.environ["HOME"] = str(made / ".git")  # where asv records the machine
        subprocess.run([*ASV, "machine", "--yes"], cwd=made, check=True, capture_output=True)
        subprocess.run([*ASV, "run", PYTHON, "--quick", "HEAD^!"], cwd=made, check=True, capture_output=True)
        busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
        try:
            try_changes(made, sys.argv[2], int(next(iter(sys.argv[3:]), 10)))
        finally:
            for process in busy:
                process.kill()
