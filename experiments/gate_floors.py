# mypy: ignore-errors
"""How far apart do two sides come out in each measure, when they are the same and do next to nothing?

    python experiments/gate_floors.py GATES

The floors in maskbench/analysis/floors.py lie above these differences. Two processes that never rest run beside it.
"""

import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from maskbench.changes import costs
from maskbench.changes.gate import run_gate
from maskbench.changes.gate.state import GateRequest

BENCH_FILE = """
SIZES = (1, 10, 100)
FUNCTIONS = {"len": lambda items: len(items), "sorted": lambda items: sorted(map(str, items[:9]))}
def generate(size, rng):
    return ([rng.randrange(100) for _ in range(size)],)
"""
differences, cost_of = defaultdict(list), costs._cost


def noting_differences(*details):
    cost = cost_of(*details)
    differences[cost.measure].append(abs(cost.timing.after - cost.timing.before))
    differences["memory"].append(abs((cost.timing.memory_after or 0) - (cost.timing.memory_before or 0)))
    return cost


costs._cost = noting_differences
with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
    os.chdir(scratch)
    Path("speed.py").write_text(BENCH_FILE)
    commit = "git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm base"
    subprocess.run(commit, shell=True, check=True)
    for _ in range(2):
        stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
    for _ in range(int(sys.argv[1])):
        run_gate(Path(scratch).resolve(), GateRequest("HEAD", [], 1.2, [], [], []), lambda text: None)
print("| measure | pairs | median difference | largest |")
for measure, found in differences.items():
    print(f"| {measure} | {len(found)} | {sorted(found)[len(found) // 2]:.2g} | {max(found):.2g} |")
