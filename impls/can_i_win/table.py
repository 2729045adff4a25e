"""Who wins at every total. A piece is one total."""

from collections.abc import Mapping

from maskbench.contract import Piece, Table

from ._kernel import bytes_needed, first_player_wins


def _searched(n: int) -> range:
    """Return the totals that one move cannot reach."""
    return range(n + 1, n * (n + 1) // 2 + 1)


def direct(n: int) -> list[int]:
    return [*[True] * (n + 1), *first_player_wins(range(1, n + 1), _searched(n))]


def combine(n: int, done: Mapping[Piece, list[int]]) -> list[int]:
    return [*[True] * (n + 1), *(done[(total,)] == [1] for total in _searched(n))]


TABLE = Table(
    columns=("total", "answer"),
    largest=44,
    direct=direct,
    pieces=lambda n: [(total,) for total in reversed(_searched(n))],  # the slowest first
    piece_bytes=lambda n: bytes_needed(range(1, n + 1), max(_searched(n), default=1)),
    compute=lambda n, piece: [int(wins) for wins in first_player_wins(range(1, n + 1), piece, threads=1)],
    combine=combine,
    pieces_name="totals",
)
