"""Compute a table's pieces in this process, on threads or for a cluster."""

from collections.abc import Iterator
from multiprocessing.pool import ThreadPool

from maskbench import __version__
from maskbench.contract import Piece, Table
from maskbench.contract.resources import require_memory
from maskbench.loading.problem_files import load_problem, optional_part
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.capacity import available_memory, reserved_by_a_thread, thread_count
from maskbench.system.checkout import BUILT_IN
from maskbench.text.errors import BadInput

_SHARE_OF_ROOM = 0.8
_POOLS_OWN_THREADS = 3

Finished = Iterator[tuple[Piece, list[int]]]


def load_table(problem: LoadedProblem) -> Table:
    table: Table | None = optional_part(problem, "table", "TABLE")
    if table is None:
        offered = sorted(file.parent.name.replace("_", "-") for file in BUILT_IN.glob("*/table.py"))
        raise BadInput(f"{problem.name} has no table: choose from {', '.join(offered)}")
    return table


def compute_piece(piece: Piece, problem: str, n: int, version: str) -> list[int]:
    """Compute a piece on a cluster's worker. It checks the version each time, since workers may join at any moment."""
    if version != __version__:
        raise BadInput(f"a worker has maskbench {__version__}, and this command has {version}: install the same")
    return load_table(load_problem(problem)).compute(n, piece)


def compute_locally(table: Table, n: int, pieces: list[Piece]) -> Finished:
    each = table.piece_bytes(n)
    require_memory(each)
    room = _SHARE_OF_ROOM * available_memory() - _POOLS_OWN_THREADS * reserved_by_a_thread()
    threads = min(thread_count(), int(room / (each + reserved_by_a_thread())))
    if threads <= 1:
        yield from ((piece, table.compute(n, piece)) for piece in pieces)
        return
    # This pool's threads do not hold up the exit after Ctrl-C.
    with ThreadPool(threads) as pool:
        yield from pool.imap_unordered(lambda piece: (piece, table.compute(n, piece)), pieces)
