"""Race the kernels against plain C++ yardsticks, in interleaved rounds.

    python experiments/yardsticks.py FOLDER

FOLDER holds can_i_win.cpp and kings.cpp, which take `METHOD A B REPEATS` and print `ANSWER BEST_SECONDS`.
They are not part of this repository. Both sides report the best of the same number of calls.
"""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from maskbench import solver
from maskbench.analysis.statistics import ratio_over_rounds
from maskbench.catalogue.problems import load_problem
from maskbench.tables.pieces import load_table
from maskbench.text.wording import duration

ROUNDS = 5
Timer = Callable[[], float]


def best(call: Callable[[], object], repeats: int) -> Timer:
    return lambda: min(timeit.repeat(call, number=1, repeat=repeats))


def compare(job: str, ours: Timer, theirs: Timer) -> None:
    own, other = zip(*((ours(), theirs()) for _ in range(ROUNDS)), strict=True)
    gain = ratio_over_rounds([b / a for a, b in zip(own, other, strict=True)])
    times = f"{duration(geometric_mean(own))} | {duration(geometric_mean(other))}"
    print(f"| {job} | {times} | {gain.describe()} |", flush=True)


def main(folder: Path, scratch: str) -> None:
    for name in ("can_i_win", "kings"):
        flags = ["-O3", "-march=native", "-std=c++17"]
        subprocess.run(["g++", *flags, folder / f"{name}.cpp", "-o", f"{scratch}/{name}"], check=True)

    def yardstick(program: str, *args: object) -> Timer:
        return lambda: float(subprocess.check_output([f"{scratch}/{program}", *map(str, args)]).split()[1])

    def game(variant: str, n: int, total: int, repeats: int) -> Timer:
        solve = solver("can-i-win", variant)
        return best(lambda: solve(n, total), repeats)

    tuned, games, kings = (
        game("cython_bitsliced", 20, 152, 200),
        load_table(load_problem("can-i-win")),
        load_table(load_problem("kings")),
    )
    dense, hashed = game("cython_dense", 20, 152, 5), game("cython_unordered_map", 20, 152, 2)
    print("| job | ours | other | other over ours |\n| --- | --- | --- | --- |")
    compare("(20, 152): cython_dense, dense", dense, yardstick("can_i_win", "dense", 20, 152, 5))
    compare("(20, 152): cython_unordered_map, tutorial", hashed, yardstick("can_i_win", "tutorial", 20, 152, 2))
    compare("(20, 152): cython_bitsliced, cython_dense", tuned, dense)
    compare("(20, 152): cython_bitsliced, cython_unordered_map", tuned, hashed)
    compare("(20, 152): words", tuned, yardstick("can_i_win", "words", 20, 152, 200))
    compare("(30, 325): words", game("cython_bitsliced", 30, 325, 3), yardstick("can_i_win", "words", 30, 325, 3))
    each_total = [yardstick("can_i_win", "words", 20, total, 10) for total in range(211)]
    compare("table for 20: words", best(lambda: games.direct(20), 10), lambda: sum(timer() for timer in each_total))
    command = best(lambda: subprocess.check_output([sys.executable, "-m", "maskbench", "table", "kings", "20"]), 1)
    compare("`maskbench table kings 20`: blocks 20 50", command, yardstick("kings", "blocks", 20, 50))
    compare("kings table for 22: blocks 22 60", best(lambda: kings.direct(22), 1), yardstick("kings", "blocks", 22, 60))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as binaries:
        main(Path(sys.argv[1]), binaries)
