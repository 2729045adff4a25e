"""Race the tuned kernels against our own plain Cython variants, and against C++ yardsticks where they are at hand.

    python experiments/yardsticks.py [--yardsticks FOLDER] [PROBLEM...]

FOLDER holds a C++ program for each problem, which prints `ANSWER BEST_SECONDS`. They are not part of this repository.
Each side reports the best of the same number of calls, in interleaved rounds. Ours are called through
`maskbench.solver`, with arrays where the problem has them.
"""

import argparse
import importlib.util
import math
import subprocess
import tempfile
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from maskbench import solver
from maskbench.analysis.statistics import ratio_over_rounds
from maskbench.catalogue.packages import import_built_in
from maskbench.contract import Args
from maskbench.loading.problem_files import load_problem
from maskbench.text.wording import duration
from maskbench.worker.probes import timed

ROUNDS = 5
SECONDS_A_ROUND = 0.1
LONG_SECONDS = 5  # such a call is made only once
Timer = Callable[[], float]


@dataclass(frozen=True)
class Job:
    problem: str
    label: str
    args: Args
    plain: str | None = "cython_dense"
    yardstick: tuple[object, ...] | None = ()  # its command line, up to the count of calls
    peer: str | None = None
    default: Callable[..., int] | None = None  # in place of the default solver


def _without_pruning(costs: Any) -> int:
    return int(import_built_in("tsp", "_kernel").shortest_length(costs.tolist(), widest=0))


def _inexact_permanent(matrix: Any) -> float:
    return float(importlib.import_module("thewalrus").perm(matrix.astype(float)))


def jobs() -> Iterator[Job]:
    def first(problem: str, workload: str, size: int) -> Args:
        return load_problem(problem).workloads[workload].inputs(size)[0]

    for game in ((20, 152), (26, 243)):
        yield Job("can-i-win", str(game), game, yardstick=("words", *game))
    yield Job("kings", "(12, 21)", (12, 21), "cython_graph", ("blocks", 12, 21))
    yield Job("kings", "(20, 50)", (20, 50), "numba_blocks", ("blocks", 20, 50))
    for name, peer in (("partition", "cp_sat"), ("tsp", "cp_sat"), ("matchings", "pari")):
        for label, workload in load_problem(name).workloads.items():
            for size in (workload.ranked_size, 24 if name == "matchings" else workload.full_sizes[-1]):
                is_plain = size == workload.ranked_size and label != "missing_roads"  # the others take too long
                yardstick = None if not is_plain else ("ryser",) if name == "matchings" else ()
                plain = "cython_dense" if is_plain else None
                yield Job(name, f"{label}, {size}", first(name, label, size), plain, yardstick, peer)
    if importlib.util.find_spec("thewalrus"):
        yield Job("matchings", "random, 24", first("matchings", "random", 24), None, None, "thewalrus")
    yield Job("tsp", "random, 20, with no pruning", first("tsp", "random", 20), default=_without_pruning)
    for size in (6, 14):
        yield Job("all-keys", f"scattered, {size}", first("all-keys", "scattered", size))
    yield Job("unique-paths", "open, 1,000", first("unique-paths", "open", 1000), "rolling_row", None)
    yield Job("popcount", "100,000", first("popcount", "dense", 100_000), "cython_instruction", None)


@cache
def compiled(source: Path, scratch: Path) -> Path:
    subprocess.run(["g++", "-O3", "-march=native", "-std=c++17", source, "-o", scratch / source.stem], check=True)
    return scratch / source.stem


def timers_for(job: Job, folder: Path | None, scratch: Path) -> dict[str, Timer]:
    problem = load_problem(job.problem)
    arrays = problem.as_arrays(*job.args)
    answer = solver(job.problem)(*arrays)

    def timer(call: Callable[[int], float]) -> Timer:
        repeats = max(1, int(SECONDS_A_ROUND / call(1)))
        return lambda: call(repeats)

    def variant(name: str | None) -> Timer:
        is_inexact = name == "thewalrus"
        if is_inexact:
            _inexact_permanent(arrays[0][:5, :5])  # which compiles it
        solve = _inexact_permanent if is_inexact else (name is None and job.default) or solver(job.problem, name)
        first = timed(solve, arrays)
        assert math.isclose(first.answer, answer, rel_tol=1e-6) if is_inexact else first.answer == answer, name
        if first.seconds > LONG_SECONDS:
            return lambda: first.seconds
        return timer(lambda repeats: min(timeit.repeat(lambda: solve(*arrays), number=1, repeat=repeats)))

    def yardstick(repeats: int) -> float:
        assert folder and job.yardstick is not None
        program = compiled(folder / f"{job.problem.replace('-', '_')}.cpp", scratch)
        command = [str(each) for each in (program, *job.yardstick, repeats)]
        printed, seconds = subprocess.check_output(command, input=problem.judge.as_stdin(*job.args), text=True).split()
        assert printed in (str(answer).lower(), str(answer % 2**64)), printed  # the kings one prints a word
        return float(seconds)

    timers = {"default": variant(None), **({"plain": variant(job.plain)} if job.plain else {})}
    if folder and job.yardstick is not None:
        timers["yardstick"] = timer(yardstick)
    if job.peer:
        timers["peer"] = variant(job.peer)
    return timers


def row_for(job: Job, timers: dict[str, Timer]) -> list[str]:
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(ROUNDS)]

    def ratio(slower: str, faster: str = "default") -> str:
        return ratio_over_rounds([each[slower] / each[faster] for each in rounds]).describe()

    return [
        f"{job.problem}, {job.label}",
        duration(geometric_mean(each["default"] for each in rounds)),
        f"`{job.plain}`: {ratio('plain')}" if job.plain else "",
        ratio("yardstick") if "yardstick" in timers else "",
        f"`{job.peer}`: {ratio('peer')}" if job.peer else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*")
    parser.add_argument("--yardsticks", type=Path)
    options = parser.parse_args()
    print(
        "| job | default | times as fast as our plain variant | as the yardstick | as a peer |\n" + "| --- " * 5 + "|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        for job in jobs():
            if not options.problems or job.problem in options.problems:
                row = row_for(job, timers_for(job, options.yardsticks, Path(scratch)))
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
