"""Set the check beside a plain loop over the same generator, with the same CPU time, on solutions that are wrong.

    python experiments/plain_loop/beside.py [WORD]

Each other file here is a problem. Its functions whose names start with `wrong` are the solutions. The loop is run
several times at the ranked size, and as often at sizes that are drawn evenly from 1 up to that.
"""

import json
import random
import runpy
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from pathlib import Path

import psutil

RUNS = 4


def busy_seconds():
    times = psutil.cpu_times()
    return times.user + times.system


def checked(file, name):
    """Return whether the check finds the fault, and the CPU time that the whole machine spends meanwhile."""
    before = busy_seconds()
    with tempfile.TemporaryDirectory() as scratch:
        solution = Path(scratch, "solution.py")
        solution.write_text(f"{file.read_text()}\n\ndef solve(*args):\n    return {name}(*args)\n")
        command = [sys.executable, "-m", "maskbench", "check", file, solution, "--json"]
        [result] = json.loads(subprocess.run(command, capture_output=True).stdout)
    assert result["verdict"] in ("ok", "wrong", "crash"), result
    return result["verdict"] != "ok", busy_seconds() - before


def loop_finds_it(problem, name, sizes, seconds):
    rng, end = random.Random(), time.process_time() + seconds
    while time.process_time() < end:
        args = problem["generate"](rng.choice(sizes), rng)
        try:
            if problem[name](*deepcopy(args)) != problem["reference"](*args):
                return True
        except IndexError:
            return True
    return False


def row_for(file, name, is_found, seconds):
    problem = runpy.run_path(str(file))
    ranked = problem["SIZES"][-1]
    loops = [
        sum(loop_finds_it(problem, name, sizes, seconds) for _ in range(RUNS))
        for sizes in ([ranked], range(1, ranked + 1))
    ]
    print(
        f"| {file.stem}, {name} | {seconds:.1f} | {'yes' if is_found else 'no'} | {loops[0]} | {loops[1]} |", flush=True
    )
    return is_found, 2 * max(loops) >= RUNS


if __name__ == "__main__":
    files = sorted(set(Path(__file__).parent.glob("*.py")) - {Path(__file__)})
    faults = [(file, name) for file in files for name in runpy.run_path(str(file)) if name.startswith("wrong")]
    faults = [(file, name) for file, name in faults if all(word in f"{file.stem} {name}" for word in sys.argv[1:])]
    print(f"| fault | CPU seconds | the check finds it | of {RUNS} loops at the ranked size | at mixed sizes |")
    checks = [(*fault, *checked(*fault)) for fault in faults]
    with ProcessPoolExecutor() as pool:
        found = list(pool.map(row_for, *zip(*checks, strict=True)))
    by_the_check, by_a_loop = map(sum, zip(*found, strict=True))
    print(f"Of {len(found)} faults the check finds {by_the_check}, and a loop finds {by_a_loop} in half of its runs.")
    print(f"The check misses {found.count((False, True))} of those.")
