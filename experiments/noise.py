"""How often does the race call a difference that is not there, and miss one that is?

    python experiments/noise.py RACES SECONDS [BUSY]

Each race enters one variant twice, beside a copy that does 10% more of the same work. Calls take about SECONDS. The
races go through plain Python, NumPy and Cython in turn, beside BUSY processes that never rest (2 by default).
"""

import subprocess
import sys
import tempfile
import timeit
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import median

from maskbench import Result, solver
from maskbench.catalogue.problems import load_path
from maskbench.catalogue.variants import variant
from maskbench.racing.race import race, settings_for

# Each variant sweeps the same masks PASSES times, so 11 passes are 10% more real work than 10.
BODIES = {
    "python": """
def solve(size):
    for _ in range(PASSES):
        lengths = [0] * size
        for mask in range(1, size):
            lengths[mask] = lengths[mask & (mask - 1)] + 1
    return sum(lengths[-3:])
""",
    "numpy": """
import numpy as np

def solve(size):
    for _ in range(PASSES):
        masks, lengths = np.arange(size), np.zeros(size, np.int64)
        while masks.any():
            lengths += masks != 0
            masks &= masks - 1
    return int(lengths[-3:].sum())
""",
    "cython": """
from libcpp.vector cimport vector

def solve(long size):
    cdef vector[char] lengths
    cdef long mask
    for _ in range(PASSES):
        lengths.assign(size, 0)
        for mask in range(1, size):
            lengths[mask] = lengths[mask & (mask - 1)] + 1
    return sum([lengths[mask] for mask in range(max(0, size - 3), size)])
""",
}
HEADER = '"""Counts bits.\n\nTechnique: table\nBackend: {}\nTime: O(n)\nMemory: O(n)\nComfortable size: 100\n"""\n'
PROBLEM = """
SIZES = (10, {size})

def reference(size: int) -> int:
    return sum(mask.bit_count() for mask in range(max(0, size - 3), size))

def generate(size, rng):
    return (size,)
"""


def write_problem(folder: Path, backend: str, seconds: float) -> None:
    (folder / "variants").mkdir(parents=True)
    for name, passes in (("base", 10), ("more", 11)):
        file = folder / "variants" / f"{name}{'.pyx' if backend == 'cython' else '.py'}"
        file.write_text(HEADER.format(backend) + BODIES[backend].replace("PASSES", str(passes)))
    (folder / "problem.py").write_text(PROBLEM.format(size=20))
    size, solve = 1000, solver(str(folder), "base")
    for _ in range(4):
        size = int(size * seconds / min(timeit.repeat(lambda: solve(size), number=1, repeat=2)))  # noqa: B023
    (folder / "sized").mkdir()  # the first problem.py is imported already
    (folder / "variants").rename(folder / "sized/variants")
    (folder / "sized/problem.py").write_text(PROBLEM.format(size=size))


def main(scratch: Path, races: int, seconds: float, busy: int) -> None:
    for backend in BODIES:
        write_problem(scratch / backend, backend, seconds)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    found: dict[str, list[float]] = defaultdict(list)
    with ExitStack() as stack:
        for _ in range(busy):
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        for number in range(races):
            backend = list(BODIES)[number % len(BODIES)]
            problem = load_path(scratch / backend / "sized")
            base = variant(problem, "base")
            entrants = [base, replace(base, name="twin"), variant(problem, "more")]
            result = Result(race([(problem, entrants)], settings_for(full=False)))
            twin, more = result.versus("twin", "base"), result.versus("more", "base")
            print(number, backend, twin, more, file=sys.stderr)
            for key in (backend, "all"):
                found[key].append(more.ratio)
                counts[key].update(
                    races=1,
                    different=twin.ruling != "too close to call",
                    holds=twin.low <= 1 <= twin.high,
                    slower=more.ruling == "slower",
                )
    print(
        "| entrants | races | twin called different | twin's interval holds 1 | copy called slower | its median ratio |"
    )
    for key in (key for key in (*BODIES, "all") if key in counts):
        figures = " | ".join(str(counts[key][name]) for name in ("races", "different", "holds", "slower"))
        print(f"| {key} | {figures} | {median(found[key]):.3f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder).resolve(), int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 2)
