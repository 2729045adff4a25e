"""Word the gate's rulings: as Markdown for a pull request, or as JSON."""

import math
import textwrap
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import asdict

from maskbench.changes.added_costs import Explanation
from maskbench.changes.costs import Timing
from maskbench.changes.judging import Ruling
from maskbench.results.privacy import publishable_message
from maskbench.results.profiles import AddedCost
from maskbench.text.tables import markdown_table, markdown_text
from maskbench.text.wording import duration, first_few, format_bytes, printable

_COLUMNS = (
    "job",
    "input",
    "before",
    "after",
    "after over before (95% interval)",
    "memory",
    "answers compared",
    "ruling",
)
_MEASURE_NAMES: dict[str | None, str] = {"first": "first call", "repeated": "repeated", "start-up": "start-up"}
_SMALLEST_MEMORY = 1 << 18  # less is lost in the allocator's own steps
_MOST_NAMED = 8


class GateRow(NamedTuple):
    job: str
    function: str  # empty if the ruling is on the whole job
    ruling: Ruling
    explanation: Explanation | None = None

    @property
    def label(self) -> str:
        return f"{self.job} {self.function}".strip()


@dataclass
class GateResult:
    commit: str  # the merge base
    asked: str  # BASE, as it was given
    factor: float
    rows: list[GateRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # sentences

    @property
    def status(self) -> int:
        return max((row.ruling.status for row in self.rows), default=0)


def as_markdown(found: GateResult) -> str:
    verb = ("passes", "fails", "cannot rule")[found.status]
    base = f"`{found.commit[:7]}`"
    if found.asked != "HEAD" and not found.commit.startswith(found.asked):
        base += f", the merge base with {markdown_text(found.asked)}"
    if not found.rows:
        return f"**maskbench gate {verb}** against {base}: no variant is made of a file that has changed."
    in_order = sorted(found.rows, key=lambda row: -row.ruling.status)
    reasons = dict.fromkeys(f"{row.label}: {row.ruling.reason}" for row in in_order if row.ruling.reason)
    parts = [
        f"**maskbench gate {verb}** against {base}, allowing {found.factor:g} times as long.",
        markdown_table(_COLUMNS, map(_cells, found.rows)),
        "\n".join(f"- {_text(reason)}" for reason in reasons),
        *(_explanation_text(row, row.explanation) for row in found.rows if row.explanation),
        *(_input_to_paste(row) for row in in_order if row.ruling.status),
        *map(_text, _notes(found)),
    ]
    return "\n\n".join(filter(None, parts))


def as_json_value(found: GateResult) -> dict[str, Any]:
    """Return what `gate --json` prints. docs/history.md lists the keys."""
    return {
        "status": found.status,
        "base": found.commit,
        "factor": found.factor,
        "rulings": [_as_object(row) for row in found.rows],
        "notes": [publishable_message(note) for note in _notes(found)],
    }


def _as_object(row: GateRow) -> dict[str, Any]:
    ruling, timing = row.ruling, row.ruling.timing
    return {
        "job": row.job,
        "function": row.function or None,
        "input": ruling.workload or None,
        "measure": ruling.measure,
        "ruling": ruling.words,
        "status": ruling.status,
        "accepted": ruling.is_accepted,
        "reason": publishable_message(ruling.reason) or None,
        "input_code": ruling.input_code,
        "by_size": ruling.evidence.by_size if ruling.evidence else None,
        "compared": ruling.evidence.compared if ruling.evidence else None,
        "before": timing and timing.before,
        "after": timing and timing.after,
        "clock": timing and timing.clock,
        "ratio": timing and timing.ratio.value,
        "low": timing and timing.ratio.low,
        "high": timing.ratio.high if timing and math.isfinite(timing.ratio.high) else None,
        "memory_before": timing and timing.memory_before,
        "memory_after": timing and timing.memory_after,
        "lines": list(map(asdict, row.explanation.lines)) if row.explanation else None,
    }


def _explanation_text(row: GateRow, explanation: Explanation) -> str:
    is_memory, place = row.ruling.measure == "memory", _place_text(row.ruling)
    subject = f"the added {'memory' if is_memory else 'time'} of {row.label}{f' ({place})' if place else ''}"
    if not explanation.lines:
        return _text(f"No line was found for {subject}: {explanation.failure}.")

    def cells(line: AddedCost) -> list[str]:
        added = f"{format_bytes(int(line.added)) if is_memory else duration(line.added)} ({line.share:.0%})"
        return [f"{line.file}:{line.number}", line.text, "yes" if line.is_changed else "no", added, line.cause]

    table = markdown_table(("line", "code", "changed", "added", "why"), map(cells, explanation.lines))
    return f"{_text(f'Where {subject} goes:')}\n\n{table}"


def _place_text(ruling: Ruling) -> str:
    return ", ".join(filter(None, (ruling.workload, _MEASURE_NAMES.get(ruling.measure))))


def _input_to_paste(row: GateRow) -> str:
    """Return the failing input as a block of code, unless the reason shows it whole."""
    if not (code := row.ruling.input_code) or code.removeprefix("args = ").removesuffix(",)") in row.ruling.reason:
        return ""
    return f"The input for {markdown_text(row.label)}, to paste:\n\n{textwrap.indent(printable(code), '    ')}"


def _text(message: str) -> str:
    return markdown_text(publishable_message(message))


def _notes(found: GateResult) -> list[str]:
    notes = list(found.notes)
    if any(timing.was_busy and timing.clock == "wall" for row in found.rows if (timing := row.ruling.timing)):
        notes.append("The machine was too busy for wall times to be trusted.")
    changed = (row for row in found.rows if row.ruling.kind == "changed" and row.ruling.status)
    if names := list(dict.fromkeys(row.function or row.job for row in changed)):
        line = f"Gate-Accept: {', '.join(names[:_MOST_NAMED])}"
        notes.append(f'If a change is meant, name it with --accept, or on a line "{line}" in a commit message.')
    if unchecked := list(dict.fromkeys(row.label for row in found.rows if row.ruling.is_unchecked)):
        notes.append(f"No answer was compared, so a wrong one would pass, for {first_few(unchecked)}.")
    return notes


def _cells(row: GateRow) -> list[str]:
    ruling, timing = row.ruling, row.ruling.timing
    figures = [""] * 4
    if timing:
        clock = "CPU" if timing.clock == "cpu" else "wall"
        times = (f"{duration(seconds)} {clock}" for seconds in (timing.before, timing.after))
        figures = [*times, timing.ratio.describe(), _memory_text(timing)]
    compared = f"{ruling.evidence.compared:,}" if ruling.evidence else ""
    compared = "not checked" if ruling.is_unchecked else compared
    return [
        row.label,
        _place_text(ruling),
        *figures,
        compared,
        ruling.words + (", accepted" if ruling.is_accepted else ""),
    ]


def _memory_text(timing: Timing) -> str:
    if timing.memory_before is None or timing.memory_after is None:
        return ""
    old, new = (
        format_bytes(each) if each > _SMALLEST_MEMORY else f"< {format_bytes(_SMALLEST_MEMORY)}"
        for each in (timing.memory_before, timing.memory_after)
    )
    return old if old == new else f"{old} to {new}"
