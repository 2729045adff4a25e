"""Time the kernels on large jobs, and set the bytes that they stream against what memory can deliver.

The bytes are worked out from each kernel's layout, not counted by the processor, and some come from its cache.
"""

import math
import timeit
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from maskbench import solver
from maskbench.catalogue.problems import load_problem
from maskbench.contract.resources import thread_count
from maskbench.tables.pieces import load_table
from maskbench.text.wording import duration, format_bytes
from maskbench.worker.probes import with_memory


def read_bandwidth() -> float:
    parts = [np.ones(1 << 26, np.uint64) for _ in range(thread_count())]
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
    """Each row's store is written by the sweep, read and written by the carry, and read by the next step."""
    profiles = 1.171 * 1.618034**n
    radix = 63 - math.ceil(math.log2(profiles))
    words = sum(
        ((rows + 1) // 2 * ((n + 1) // 2) // 8 * 8 + 8) * math.ceil(0.425 * rows * (n + 1) / radix)
        for rows in range(1, n // 2 + 2)
    )
    return float(4 * 8 * words * profiles / 2)


if __name__ == "__main__":
    limit, game, kings = read_bandwidth(), solver("can-i-win"), load_table(load_problem("kings")).direct
    print(f"Reading memory on {thread_count()} threads: {limit / 1e9:.1f} GB/s\n")
    print("| job | time | memory | streams | of that rate |\n| --- | --- | --- | --- | --- |")
    for job, call, args, streamed in (
        ("can-i-win (30, 325)", game, (30, 325), game_bytes(30, 325)),
        ("can-i-win (36, 466)", game, (36, 466), game_bytes(36, 466)),
        ("kings table for 22", kings, (22,), kings_bytes(22)),
        ("kings table for 26", kings, (26,), kings_bytes(26)),
    ):
        best = min((with_memory(call, args) for _ in range(3)), key=lambda outcome: outcome.seconds)
        rate, memory = streamed / best.seconds, format_bytes(best.memory or 0)
        print(f"| {job} | {duration(best.seconds)} | {memory} | {rate / 1e9:.1f} GB/s | {rate / limit:.0%} |")
