"""Compute a table: at once where it fits, and otherwise from pieces."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from maskbench.contract import Piece, WrongPiece
from maskbench.contract.resources import OutOfRange, require_memory
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.checkout import BUILT_IN
from maskbench.tables import cluster
from maskbench.tables.checkpoint import Checkpoint
from maskbench.tables.pieces import compute_locally, load_table

Track = Callable[[Iterable[tuple[Piece, list[int]]], int], Iterable[tuple[Piece, list[int]]]]


def _address(problem: LoadedProblem) -> str:
    """Return what a cluster's workers load the problem by. Someone's own folder must be at the same path on each."""
    return problem.name if problem.path and problem.path.parent == BUILT_IN else str(problem.path)


def compute_row(
    problem: LoadedProblem, n: int, client: Any, folder: Path | None, say: Callable[[str], None], track: Track
) -> list[int]:
    table = load_table(problem)
    if client is None and folder is None:
        try:
            return table.direct(n)
        except (OutOfRange, MemoryError) as error:
            require_memory(table.piece_bytes(n))
            cause = str(error) if isinstance(error, OutOfRange) else "it ran out of memory"
            say(f"{problem.name} {n} does not fit at once ({cause}), so it falls back to {table.pieces_name}")

    checkpoint = Checkpoint(folder, problem.name, n) if folder else None
    pieces = table.pieces(n)
    done = {p: values for p in pieces if checkpoint and (values := checkpoint.load(p, say)) is not None}
    if done:
        say(f"{problem.name} {n}: resuming with {len(done)} of {len(pieces)} pieces done")
    if left := [piece for piece in pieces if piece not in done]:
        finished = cluster.compute_on(client, _address(problem), n, left) if client else compute_locally(table, n, left)
        for piece, values in track(finished, len(left)):
            done[piece] = values
            if checkpoint:
                checkpoint.save(piece, values)
    try:
        return table.combine(n, done)
    except WrongPiece as error:
        raise WrongPiece(f"{error}: run it again" + (" with a new --checkpoint folder" if folder else "")) from None
