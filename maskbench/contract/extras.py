"""What the optional files of a problem's folder hold: claims, a map of answers, and a table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

Piece = tuple[int, ...]


@dataclass(frozen=True)
class Claim:
    """Something that tutorials assert, and the rule that decides it. docs/method.md defines the rules."""

    text: str
    rule: Literal["faster", "more_memory", "times_out", "exponential", "argument_too_little"]
    subject: str
    other: str = ""  # the variant compared with, or the argument's name
    workload: str = ""  # the first, if not given


@dataclass(frozen=True)
class AnswerMap:
    """A picture of a yes-or-no answer over two parameters: rows[y][x] is '1' or '0', and y counts from 1."""

    x_name: str
    y_name: str
    yes: str
    no: str
    rows: list[str] = field(default_factory=list)
    title: str = "Map of answers"
    blank: str = ""  # what it means where a row ends early


class WrongPiece(Exception):
    """A table's pieces contradict each other."""


@dataclass(frozen=True)
class Table:
    """Every answer for one size, at once or from independent pieces."""

    columns: tuple[str, str]
    largest: int
    direct: Callable[[int], list[int]]  # raises OutOfRange if it cannot fit
    pieces: Callable[[int], list[Piece]]
    piece_bytes: Callable[[int], float]
    compute: Callable[[int, Piece], list[int]]  # on one thread
    combine: Callable[[int, Mapping[Piece, list[int]]], list[int]]  # may raise WrongPiece
    pieces_name: str
    has_bfile: bool = False
