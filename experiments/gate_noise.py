# mypy: ignore-errors
"""How often does the gate fail a harmless edit, or pass one that makes a single measure 1.5 times as costly?

    python experiments/gate_noise.py GATES [EDIT...]

Each edit is gated GATES times, beside two processes that never rest.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

AT_ONCE = 4
LIBRARY = """
import functools

def work(turns):
    total = 0
    for turn in range(turns):
        total += turn & 3
    return total

work({start_up})

@functools.cache
def table(length):
    return work({first} * (length > 100)) * 0

def total(items):
    work({small} if len(items) <= 100 else {repeated})
    held = bytearray({memory} * (len(items) > 100 and not table.cache_info().currsize > 1))
    return sum(items[:5]) + table(len(items)) + len(held[:0])
"""
BENCH_FILE = """
from mylib import total
SIZES, FUNCTIONS = (20, 200), [total]
def generate(size, rng):
    return ([rng.randrange(100) for _ in range(size)],)
"""
BASE = {"start_up": 1_000_000, "first": 40_000, "repeated": 2000, "small": 200, "memory": 0}
# Each is what the base has in place of the usual, what the edit has, and the measure that should then fail.
EDITS = {
    "harmless": ({}, {}, None),
    "repeated": ({}, {"repeated": 3000}, "repeated"),
    "small size": ({}, {"small": 310}, "repeated"),
    "first": ({}, {"first": 62_000}, "first"),
    "start-up": ({}, {"start_up": 1_570_000}, "start-up"),
    "memory": ({"memory": 8 << 20, "first": 400_000}, {"memory": 12 << 20}, "memory"),
}


def gate(base, edit):
    with tempfile.TemporaryDirectory() as scratch:
        library = Path(scratch, "mylib.py")
        library.write_text(LIBRARY.format(**BASE | base))
        Path(scratch, "speed.py").write_text(BENCH_FILE)
        commit = "git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm base"
        subprocess.run(commit, shell=True, cwd=scratch, check=True)
        library.write_text(LIBRARY.format(**BASE | base | edit) + "# A comment.\n")
        command = [sys.executable, "-P", "-m", "maskbench", "gate", "--json"]
        return json.loads(subprocess.run(command, cwd=scratch, capture_output=True, text=True).stdout)


def main(gates, names):
    print("| edit | gates | failed | failed in that measure | failed in another |")
    with ExitStack() as stack, ThreadPoolExecutor(AT_ONCE) as pool:
        for _ in range(2):
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        for name in names or EDITS:
            base, edit, measure = EDITS[name]
            counts = Counter()
            for found in pool.map(gate, [base] * gates, [edit] * gates):
                failed = {each["measure"] for each in found["rulings"] if each["status"]}
                counts.update(any=bool(failed), that=measure in failed, another=bool(failed - {measure}))
                if failed != {measure} - {None}:
                    print(name, found["rulings"], file=sys.stderr)
            print(f"| {name} | {gates} | {counts['any']} | {counts['that']} | {counts['another']} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
