"""Sweep the board cell by cell over profiles ranked in Fibonacci order, compiled by Numba.

Every step is an addition of contiguous runs. Counts are exact, in limbs, which are cut into slices for the threads.

Technique: block sweep
Backend: numba
Time: O(n^4 k 1.62^n)
Memory: O(n^2 k 1.62^n)
Comfortable size: 20
Threads: many
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray

from maskbench.contract.resources import require_memory, thread_count

from ..rules import most_kings, settled

LANES = 8  # degrees in a slice: one cache line for each profile
CHUNK = 1024  # profiles in one task
Words = NDArray[np.int64]


@njit("void(int64[::1], int64[::1], int64)", cache=True, nogil=True)
def _sweep(values: Words, runs: Words, n: int) -> None:
    """Replace each row's slice by the sum over the rows that may lie above it.

    A task fills `out` for the rows of so many cells. It starts after a king, from `clear` alone, or after a gap,
    where `king` holds the rows that had a king above that gap. runs[cells + 1] words hold all rows of `cells` cells.
    """
    size = len(values)
    work = np.empty(3 * size, np.int64)
    work[:size] = values
    tasks = [(n, 0, -1, size, 2 * size)]
    while tasks:
        cells, clear, king, out, spare = tasks.pop()
        if cells <= 0:
            for i in range(LANES):
                work[np.uint64(out + i)] = work[np.uint64(clear + i)] + (work[np.uint64(king + i)] if king >= 0 else 0)
            continue
        gaps = runs[cells]
        if king < 0:
            tasks.append((cells - 1, clear, clear + gaps, out, spare))
        else:
            for i in range(gaps):  # unsigned, to spare the check for negative indices
                work[np.uint64(spare + i)] = work[np.uint64(clear + i)] + work[np.uint64(king + i)]
            tasks.append((cells - 1, spare, clear + gaps, out, spare + gaps))
            spare += gaps
        tasks.append((cells - 2, clear, -1, out + gaps, spare))
    values[:] = work[size : 2 * size]


@njit("boolean(int64[:, :, :, ::1], int64[::1], int64, int64, int64, int64)", cache=True, nogil=True)
def _shift_and_carry(ways: Words, kings: Words, limbs: int, degrees: int, radix: int, first: int) -> bool:
    """Add each row's own kings to the degree and pass the carries on. True if they reach a new limb."""
    grew = False
    for row in range(first, min(first + CHUNK, len(kings))):
        for degree in range(degrees - 1, -1, -1):
            source, carry = degree - kings[row], 0
            for limb in range(limbs):
                total = carry + (ways[limb, source >> 3, row, source & 7] if source >= 0 else 0)
                ways[limb, degree >> 3, row, degree & 7], carry = total & (1 << radix) - 1, total >> radix
            if carry:
                ways[limbs, degree >> 3, row, degree & 7], grew = carry, True
    return grew


def solve(n: int, k: int) -> int:
    if (answer := settled(n, k)) is not None:
        return answer
    rows = [1, 1]
    while len(rows) < n + 2:
        rows.append(rows[-1] + rows[-2])
    radix = 62 - rows[-1].bit_length()
    most_bits = min(5 ** most_kings(n), (n * n) ** k).bit_length()  # a 2 x 2 square can be filled in 5 ways
    shape = (most_bits // radix + 1, k // LANES + 1, rows[-1], LANES)
    threads = thread_count() if n >= 16 else 1
    require_memory(8 * LANES * rows[-1] * (shape[0] * shape[1] + 3 * threads + 1))
    kings = np.zeros(rows[-1], np.int64)
    for cell in range(n):
        kings[rows[cell + 1] : rows[cell + 1] + rows[cell]] = kings[: rows[cell]] + 1
    runs = LANES * np.array(rows, np.int64)
    ways = np.zeros(shape, np.int64)
    ways[0, 0, 0, 0], limbs, degrees = 1, 1, 1
    with ThreadPoolExecutor(threads) as pool:
        share: Callable[..., Iterable[bool]] = pool.map if threads > 1 else map
        for row in range(n):
            slices = [part.reshape(-1) for limb in ways[:limbs] for part in limb[: (degrees - 1) // LANES + 1]]
            list(share(lambda part: _sweep(part, runs, n), slices))
            degrees = min(k, (row // 2 + 1) * ((n + 1) // 2)) + 1
            finish = partial(_shift_and_carry, ways, kings, limbs, degrees, radix)
            limbs += max(share(finish, range(0, rows[-1], CHUNK)))
    return sum(int(ways[limb, k // LANES, :, k % LANES].sum()) << radix * limb for limb in range(limbs))
