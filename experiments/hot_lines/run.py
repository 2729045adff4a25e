# mypy: ignore-errors
"""How often is the line that was made slow ranked first? line_profiler and py-spy are tried too, if they are installed.

python experiments/hot_lines/run.py [python|cpp|numba|cython|NAME|numba:NAME...]
"""

import importlib.util
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import slow_functions

import maskbench

HERE = Path(__file__).parent
SOURCE = Path(slow_functions.__file__).read_text().splitlines()
PROBLEM = """
SIZES = ({},)
def reference(items: list[int]) -> int: return 0
def generate(size, rng): return [rng.randrange(10**6) for _ in range(size)]
"""


def generate(size, rng):
    return ([rng.randrange(10**6) for _ in range(size)],)


def is_hot(number):
    return SOURCE[number - 1].endswith("# hot")


def rank_of_the_hot_line(texts):
    return next((place for place, text in enumerate(texts, 1) if text.endswith(("# hot", "// hot"))), None)


def by_maskbench(function, size, generate=generate):
    result = maskbench.compare({function.__name__: function}, generate=generate, sizes=[size], budget=0.1)
    start = time.monotonic()
    why = result.why(function.__name__, size=size)
    print(why, file=sys.stderr)
    return rank_of_the_hot_line(line.text for line in why.lines), why.lines[0].share, time.monotonic() - start


def compiled_cases(kind, folder):
    """Return the Numba functions, or the Cython ones, which are built as a project's own would be."""
    if kind == "cython":
        shutil.copy(HERE / "slow_cython.pyx", folder)
        command = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "slow_cython.pyx"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        sys.path.append(folder)
    return importlib.import_module(f"slow_{kind}").CASES


def as_an_array(size, rng):
    """Return an input of the one length that the compiled cases are written for."""
    return (np.array([rng.randrange(10**6) for _ in range(3000)]),)


def by_line_profiler(function, size):
    if not importlib.util.find_spec("line_profiler"):
        return None
    import line_profiler

    profiler = line_profiler.LineProfiler(function, slow_functions.Registry.number_of)
    profiler.runcall(function, *generate(size, random.Random(0)))
    return is_hot(max((time, line) for rows in profiler.get_stats().timings.values() for line, _, time in rows)[1])


def by_py_spy(function, size):
    if not (tool := shutil.which("py-spy", path=Path(sys.executable).parent)):
        return None
    with tempfile.NamedTemporaryFile("r") as stacks:
        command = [sys.executable, __file__, "--repeat", function.__name__]
        subprocess.run([tool, "record", "-f", "raw", "-o", stacks.name, "--", *command], capture_output=True)
        samples = Counter()
        for stack in stacks:
            for line in re.findall(r"(?<!<module>) \(\S*slow_functions.py:(\d+)\)", stack)[-1:]:
                samples[int(line)] += int(stack.split()[-1])
    return is_hot(samples.most_common(1)[0][0]) if samples else None


def repeat(name):
    function, end = getattr(slow_functions, name), time.monotonic() + 1
    args = generate(slow_functions.SIZES[function], random.Random(0))
    while time.monotonic() < end:
        function(*args)


def in_cpp(file):
    with tempfile.TemporaryDirectory() as folder:
        (problem := Path(folder, "problem.py")).write_text(PROBLEM.format(re.search(r"\d+", file.read_text())[0]))
        start = time.monotonic()
        printed = subprocess.check_output([sys.executable, "-m", "maskbench", "why", problem, file, "--json"])
    [profile] = json.loads(printed)
    print(file.name, *profile["findings"], sep="\n", file=sys.stderr)
    rank = rank_of_the_hot_line(line["text"] for line in profile["lines"])
    return rank, profile["lines"][0]["share"], time.monotonic() - start


def main(names):
    print("| case | its place in maskbench | the first's share | seconds | first in line_profiler | first in py-spy |")
    for function, size in slow_functions.SIZES.items():
        if not names or {"python", function.__name__} & set(names):
            rank, share, seconds = by_maskbench(function, size)
            others = f"{by_line_profiler(function, size)} | {by_py_spy(function, size)}"
            print(f"| {function.__name__} | {rank} | {share:.0%} | {seconds:.1f} | {others} |", flush=True)
    for file in sorted(HERE.glob("*.cpp")):
        if not names or {"cpp", file.name} & set(names):
            rank, share, seconds = in_cpp(file)
            print(f"| {file.name} | {rank} | {share:.0%} | {seconds:.1f} | | |", flush=True)
    for kind in ("numba", "cython"):
        with tempfile.TemporaryDirectory() as folder:
            wanted = not names or any(name.startswith(kind) for name in names)
            for function in compiled_cases(kind, folder) if wanted else ():
                if names and not {kind, f"{kind}:{function.__name__}"} & set(names):
                    continue
                rank, share, seconds = by_maskbench(function, 1, as_an_array)
                print(f"| {kind} {function.__name__} | {rank} | {share:.0%} | {seconds:.1f} | | |", flush=True)


if __name__ == "__main__":
    sys.setrecursionlimit(50_000)
    repeat(sys.argv[2]) if sys.argv[1:2] == ["--repeat"] else main(sys.argv[1:])
