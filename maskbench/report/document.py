"""The report as plain data, which the page, the Markdown and the terminal all render. Every string is text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass
class Text:
    kind: ClassVar[str] = "text"
    text: str


@dataclass
class Row:
    cells: list[str]
    marked: bool = False  # a user's own file
    entrant: int | None = None  # its index in the problem, for the reader's picks
    backend: str = ""
    bar: float | None = None  # 0 to 1
    by_baseline: dict[int, str] = field(default_factory=dict)  # what the second cell becomes


@dataclass
class Table:
    kind: ClassVar[str] = "table"
    caption: str
    columns: Sequence[str]
    rows: list[Row]
    prose: bool = False  # its cells are sentences, and wrap


@dataclass
class Plot:
    kind: ClassVar[str] = "plot"
    name: str
    caption: str
    draw: Callable[[bool], "Figure"]  # narrow, or not


@dataclass
class Source:
    kind: ClassVar[str] = "source"
    name: str
    summary: str
    description: str
    language: str
    code: str


@dataclass
class Picker:
    kind: ClassVar[str] = "picker"
    entrants: list[tuple[str, str]]  # name, backend
    baselines: list[int]


Block = Text | Table | Plot | Source | Picker


@dataclass
class Part:
    title: str
    blocks: list[Block]


@dataclass
class Section:
    title: str
    parts: list[Part]
