"""What a problem's folder gives the harness: data and pure functions. docs/adding-a-problem.md describes each part."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Args = tuple[Any, ...]
Piece = tuple[int, ...]
Growth = Literal["exponential", "power"]


def unchanged(*args: Any) -> Args:
    return args


@dataclass(frozen=True)
class Workload:
    """A ladder of sizes to race on. workloads.py gives these fields as a plain dict."""

    description: str
    inputs: Callable[[int], list[Args]]
    sizes: Sequence[int]
    full_sizes: Sequence[int]
    headline: int  # the size that the ranking is for: the judge's limit, where there is one
    in_asv: bool = True


@dataclass(frozen=True)
class Parameter:
    name: str
    cpp_type: str = "int"
    aliases: tuple[str, ...] = ()  # what the judges call it
    starter_types: tuple[str, str, str] = ("int", "int", "int")  # in Python, in NumPy and in Cython


@dataclass(frozen=True)
class Judge:
    """How a judge meets a solution, and the inputs that it allows."""

    allows: Callable[..., bool]
    inputs: Callable[[], Iterable[Args]]  # quick ones, run one after another in one process
    hardest: Callable[[], Iterable[Args]]  # each run from fresh state
    as_stdin: Callable[..., str]
    method: str = "solve"  # of `class Solution`
    every_input: Callable[[], Iterable[Args]] = tuple  # where they can be listed
    # A method that takes one item of the only argument, with the largest item it must handle. Answers are added up.
    per_item: tuple[str, int] | None = None
    sound_memo: str | None = None  # the variant whose work a slow search is compared with
    most_calls: Callable[..., int] | None = None  # states times moves: no sound memo makes more calls


@dataclass(frozen=True)
class Problem:
    title: str
    statement: str
    parameters: tuple[Parameter, ...]
    answer_type: type
    validate: Callable[..., Args]  # returns plain Python values, or raises ValueError
    parse: Callable[[str], Args]
    oracle: Callable[..., int]
    small_inputs: Callable[[], Iterable[Args]]  # the oracle answers these
    edge_cases: Callable[[], Iterable[tuple[Args, int]]]
    edge_name: Callable[..., str | None]
    larger_inputs: Callable[[], Iterable[Args]]  # the variants must agree on these
    size_name: str
    size_of: Callable[..., int]
    growth: Growth
    workloads: Mapping[str, Workload]
    defaults: tuple[str, ...]  # fastest first
    judge: Judge
    order: Callable[..., Any] = unchanged  # sort key: the smallest input comes first
    as_arrays: Callable[..., Args] = unchanged  # the input for every backend but plain Python
    counted_size: int | None = None  # where the Python searches' calls are counted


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
