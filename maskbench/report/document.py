"""The report as plain data, which the page, the Markdown and the terminal all render. Every string is text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple


@dataclass
class Text:
    kind: ClassVar[str] = "text"
    text: str
    style: Literal["plain", "note", "warning", "code", "result"] = "plain"
    entrants: Sequence[str] = ()  # it is shown while the reader has picked all of these


@dataclass
class Row:
    cells: list[str]
    marked: bool = False  # a user's own file
    entrants: Sequence[str] = ()  # it is shown while the reader has picked all of these
    bar: float | None = None  # 0 to 1
    without: tuple[str, str] | None = None  # an entrant that its last cell names, and that cell while it is not picked


@dataclass
class Table:
    kind: ClassVar[str] = "table"
    caption: str
    columns: Sequence[str]
    rows: list[Row]
    prose: bool = False  # its cells are sentences
    by_baseline: dict[str, "Table"] = field(default_factory=dict)  # what it becomes when the reader picks one
    size: int | None = None  # of a ranking
    baseline: str = ""  # that its ratios are to
    is_wide: bool = False  # so that it scrolls sideways


@dataclass
class Chart:
    kind: ClassVar[str] = "chart"
    name: str
    spec: dict[str, Any]  # Vega-Lite


class DiffLine(NamedTuple):
    mark: Literal["+", "-", " ", "…"]
    line: str


class Gain(NamedTuple):
    text: str
    is_progress: bool


@dataclass
class Step:
    """One variant in the story of a speed-up."""

    kind: ClassVar[str] = "step"
    name: str
    text: str
    gains: list[Gain]
    code_caption: str
    changes: list[DiffLine]
    entrants: Sequence[str] = ()


class Source(NamedTuple):
    name: str
    language: str
    code: str


@dataclass
class SourceFiles:
    kind: ClassVar[str] = "sources"
    files: list[Source]
    pair: tuple[str, str]  # shown side by side at first


class HotLine(NamedTuple):
    number: str
    share: str
    runs: str
    text: str
    heat: float  # 0 to 1
    is_code: bool = True  # or else a file's name, or a gap


@dataclass
class HotLines:
    """An entrant's source, with each line's share of the time."""

    kind: ClassVar[str] = "hot_lines"
    title: str
    findings: list[str]
    rows: list[HotLine]
    folded: bool = False
    entrants: Sequence[str] = ()


@dataclass
class Takeaways:
    kind: ClassVar[str] = "finding"
    section: "Section"
    sentences: list[str]


@dataclass
class Controls:
    kind: ClassVar[str] = "controls"
    workloads: list[str]
    entrants: list[str]
    baselines: list[str]
    workload_label: str


@dataclass
class ForWorkload:
    """The page shows these blocks for one workload at a time."""

    kind: ClassVar[str] = "workload"
    name: str
    blocks: Sequence["Block | None"]


@dataclass
class OneOrAll:
    """A chart of several names. A reader who picks one sees its line alone, and its own table for the common one."""

    kind: ClassVar[str] = "one_or_all"
    key: str  # in the address
    chart: Chart | None
    for_all: Table
    for_one: dict[str, Table]


Block = OneOrAll | Text | Table | Chart | Step | SourceFiles | HotLines | Takeaways | Controls | ForWorkload


@dataclass
class Part:
    title: str
    blocks: list[Block]
    folded: bool = False


@dataclass
class Section:
    """One view of the page, and one Markdown file."""

    label: str  # in the navigation
    title: str
    parts: list[Part]
    key: str = ""  # in its address and its file's name

    def blocks(self) -> Iterator[Block]:
        for block in (block for part in self.parts for block in part.blocks):
            if isinstance(block, OneOrAll):
                yield from filter(None, [block.chart, block.for_all, *block.for_one.values()])
            else:
                yield from filter(None, block.blocks) if isinstance(block, ForWorkload) else [block]


def part(title: str, *blocks: Block | None, folded: bool = False, note: str = "") -> list[Part]:
    """Return a list of one part, or an empty list if it has nothing to show but its note."""
    kept = _worth_showing(blocks)
    return [Part(title, [*kept, *([Text(note, "note")] if note else [])], folded)] if kept else []


def _worth_showing(blocks: Sequence[Block | None]) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, ForWorkload):
            kept += [ForWorkload(block.name, inner)] if (inner := _worth_showing(block.blocks)) else []
        elif (
            block
            and not (isinstance(block, Table) and not block.rows)
            and not (isinstance(block, Text) and not block.text)
        ):
            kept.append(block)
    return kept
