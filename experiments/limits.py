"""Time the kernels on large jobs, and set what they do a second against what this machine can do at best.

The work is counted from each kernel's layout, not by the processor, and some of the bytes come from its cache.
"""

import math
import subprocess
import tempfile
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from maskbench import solver
from maskbench.catalogue.packages import import_built_in
from maskbench.contract import Args
from maskbench.loading.problem_files import load_problem
from maskbench.system.capacity import thread_count
from maskbench.tables.pieces import load_table
from maskbench.text.wording import duration, format_bytes
from maskbench.worker.probes import with_memory

# Independent multiplications in the widest vectors, as fast as one core can issue them.
PEAK = """
#include <cstdio>
#include <chrono>
#include <immintrin.h>
int main() {
    const auto start = std::chrono::steady_clock::now();
    WIDEST products[12] = {}, factor = WIDEST{} + 1.5;
    for (long round = 0; round < 100'000'000; round++)
        for (auto& product : products) {
            product *= factor;
            asm volatile("" : "+v"(product));
        }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::printf("%f", 1.2e9 * sizeof(WIDEST) / 8 / taken.count());
}
"""


def peak_operations() -> float:
    """On 64-bit lanes, a second, for one core of an x86 processor."""
    features = Path("/proc/cpuinfo").read_text()
    widest = "__m512d" if "avx512dq" in features else "__m256d"
    with tempfile.TemporaryDirectory() as scratch:
        command = ["c++", "-O3", "-march=native", "-std=c++17", f"-DWIDEST={widest}", "-xc++", "-"]
        subprocess.run([*command, "-o", f"{scratch}/peak"], input=PEAK, text=True, check=True)
        return max(float(subprocess.check_output(f"{scratch}/peak")) for _ in range(3))


def read_bandwidth(threads: int) -> float:
    parts = [np.ones(1 << 26, np.uint64) for _ in range(threads)]
    with ThreadPoolExecutor(len(parts)) as pool:
        seconds = min(timeit.repeat(lambda: list(pool.map(np.max, parts)), number=1, repeat=7))
    return sum(part.nbytes for part in parts) / seconds


def game_bytes(n: int, total: int) -> float:
    """Each open block is written once, and read once for each move into it."""
    streamed = 0
    for mask in range(1 << (n - 20)):
        used = [21 + bit for bit in range(n - 20) if mask >> bit & 1]
        if sum(used) + max(set(range(21, n + 1)) - set(used), default=0) < total:
            streamed += 1 + len(used)
    return streamed * (128 << 10)


def kings_bytes(n: int) -> float:
    """A slice of every pair is read and written by the sweep, and again by the carry. About 70% of them are not zero.

    The sweep also writes and reads two arrays of all the profiles, and at 26 those are too large for the cache.
    """
    profiles = 1.171 * 1.618034**n
    words = sum(
        ((rows + 1) // 2 * ((n + 1) // 2) // 8 * 8 + 8) * math.ceil(0.425 * rows * (n + 1) / 44)
        for rows in range(1, n // 2 + 1)
    )
    return float(0.7 * 8 * words * profiles * (4 / 2 + 2 * (1.17 + 0.62)))


def partition_bytes(n: int, k: int) -> float:
    """Each link but the last reads and writes the table for itself, and again for each three high numbers."""
    passes = 1 + math.ceil((n - 22) / 3)
    return float((k - 2) * 2 * passes * 2**n // 16)


def tour_bytes(cities: int) -> float:
    """A row of 64 bytes is written once, and read for each of its set's high cities and once for all the low ones."""
    return 2.0 ** (cities - 1) * 64 * (2 + (cities - 11) / 2)


def glynn_operations(n: int, groups: int, moduli: int) -> float:
    """For each pattern: two for each column, six for each multiplication by a modulus, and one to add it up."""
    return 2.0 ** (n - 1) * (2 * n + moduli * (6 * (groups - 1) + 1))


def key_bytes(keys: int) -> float:
    """A row is written once, and one cache line of it is read for each key that its set lacks."""
    return 2.0**keys * (4 * keys + 64 * keys / 2)


def limb_operations(side: int) -> float:
    """Six for each limb of each cell, and a cell has a bit for each step to it."""
    return 6 * side**2 * (side / 48 + 4)


def jobs() -> Iterator[tuple[str, Callable[..., Any], Args, float, str]]:
    def job(problem: str, workload: str, size: int, variant: str | None = None) -> tuple[Callable[..., Any], Args]:
        loaded = load_problem(problem)
        return solver(problem, variant), loaded.as_arrays(*loaded.workloads[workload].inputs(size)[0])

    yield "can-i-win (33, 392)", solver("can-i-win"), (33, 392), game_bytes(33, 392), "memory"
    yield "kings table for 26", load_table(load_problem("kings")).direct, (26,), kings_bytes(26), "memory"
    yield (
        "partition, typical, 33",
        *job("partition", "typical", 33, "cython_bitsliced"),
        partition_bytes(33, 4),
        "memory",
    )
    _, [costs] = job("tsp", "random", 27)
    unpruned = import_built_in("tsp", "_kernel").shortest_length
    yield "tsp, 27 cities, with no pruning", unpruned, (costs.tolist(), 0), tour_bytes(27), "memory"
    yield "matchings, 29", *job("matchings", "random", 29), glynn_operations(29, 3, 2), "arithmetic"
    yield (
        "all-keys, scattered, 21, in layers",
        *job("all-keys", "scattered", 21, "cython_key_graph"),
        key_bytes(21),
        "memory",
    )
    yield (
        "unique-paths, open, 4,000",
        *job("unique-paths", "open", 4000),
        limb_operations(4000),
        "one core's arithmetic",
    )
    words = np.ones(1 << 27, np.uint64)
    yield "popcount, 1 GiB", solver("popcount"), (words,), words.nbytes, "one core's memory"


if __name__ == "__main__":
    peak = peak_operations()
    limits = {
        "memory": (read_bandwidth(thread_count()), "GB/s"),
        "one core's memory": (read_bandwidth(1), "GB/s"),
        "arithmetic": (peak * thread_count(), "G operations/s"),
        "one core's arithmetic": (peak, "G operations/s"),
    }
    print("| job | time | memory | rate | limit | of the limit |\n" + "| --- " * 6 + "|")
    for label, call, args, work, kind in jobs():
        best = min((with_memory(call, args) for _ in range(3)), key=lambda outcome: outcome.seconds)
        (limit, unit), rate = limits[kind], work / best.seconds
        measured = f"{duration(best.seconds)} | {format_bytes(best.memory or 0)} | {rate / 1e9:.1f} {unit}"
        print(f"| {label} | {measured} | {kind}, {limit / 1e9:.1f} | {rate / limit:.0%} |", flush=True)
