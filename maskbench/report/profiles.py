"""A profile as source with each line's share, for a terminal, a notebook and the report."""

import html
import shutil
import textwrap
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from maskbench.analysis.ranking import standings, times_at
from maskbench.report.document import HotLine, HotLines
from maskbench.results import ProblemResult
from maskbench.results.profiles import Line, Profile
from maskbench.text.wording import duration, printable

_LEAST_COLUMN = 64  # characters, for two to stand side by side
_MOST_LINES_SHOWN_WHOLE = 30  # a longer listing is cut down to its hot lines, so that it fits on a screen
_MOST_HOT_LINES, _LEAST_HOT_SHARE = 5, 0.03
_HEAD = HotLine("line", "time", "runs", "", 0)


def hot_lines(profile: Profile, size_name: str, race: ProblemResult | None = None, folded: bool = False) -> HotLines:
    """Return the profile as it is shown. Its time is the race's, where that timed it at this size."""
    title = profile.name
    if profile.size and profile.seconds:
        place = f", at {size_name} = {profile.size:,}" if size_name else f", on {profile.input}" * bool(profile.input)
        place += f" of the workload {profile.workload}" if profile.workload else ""
        raced = race and _raced_seconds(profile, race)
        time = f"{duration(raced)} a call" if raced else f"about {duration(profile.seconds)} a call"
        title += f"{place}: {time}{' in the race' if raced else ''}"
    return HotLines(title, profile.findings, list(_rows(profile)), folded, [profile.name])


def _raced_seconds(profile: Profile, race: ProblemResult) -> float | None:
    for workload in race.workloads:
        if (profile.workload or profile.input) in (None, workload.name):
            return times_at(standings(race, workload), profile.size or 0).get(profile.name)
    return None


def _rows(profile: Profile) -> Iterator[HotLine]:
    if len(listing := profile.listing) <= _MOST_LINES_SHOWN_WHOLE:
        yield from _rows_of(listing)
        return
    hot = [line for line in profile.lines[:_MOST_HOT_LINES] if line.share >= _LEAST_HOT_SHARE] or profile.lines[:1]
    near = {(line.file, line.number + step) for line in hot for step in (-1, 0, 1)}
    yield from _rows_of([line for line in listing if (line.file, line.number) in near])
    if profile.callers:
        yield HotLine("", "", "", f"The calls that lead to line {hot[0].number}, with all that they call:", 0, False)
    for line in profile.callers:
        yield _row(line, f"{Path(line.file).name}: {line.text.strip()}")._replace(heat=0)


def _rows_of(listing: list[Line]) -> Iterator[HotLine]:
    margin = min((len(line.text) - len(line.text.lstrip()) for line in listing if line.text), default=0)
    for before, line in zip([None, *listing], listing, strict=False):
        if before is None or before.file != line.file:
            yield HotLine("", "", "", line.file, 0, is_code=False)
        elif line.number > before.number + 1:
            yield HotLine("", "", "", "…", 0, is_code=False)
        yield _row(line, line.text[margin:].expandtabs(4))


def _row(line: Line, text: str) -> HotLine:
    share = f"{line.share:.0%}" if line.share >= 0.005 else ""
    return HotLine(str(line.number), share, f"{line.runs:,}" if line.runs else "", text, line.share)


def profiles_text(shown: list[HotLines], sentences: list[str]) -> str:
    """Return the profiles for a terminal. Two stand side by side if it is wide enough."""
    width = shutil.get_terminal_size((2 * _LEAST_COLUMN + 30, 0)).columns
    if len(shown) == 2 and (column := width // 2 - 2) >= _LEAST_COLUMN:
        pairs = zip_longest(*(_text_lines(each, column) for each in shown), fillvalue="")
        blocks = ["\n".join(f"{left:{column}} │ {right}".rstrip() for left, right in pairs)]
    else:
        blocks = ["\n".join(_text_lines(each, min(width, 120))) for each in shown]
    return "\n\n".join([*blocks, *(textwrap.fill(printable(each), min(width, 120)) for each in sentences)])


def _text_lines(block: HotLines, width: int) -> list[str]:
    lines = textwrap.wrap(printable(block.title), width)
    if block.rows:
        runs = max(len(row.runs) for row in (_HEAD, *block.rows))
        for row in (_HEAD, *block.rows):
            text = f"{row.number:>5} {row.share:>5} {row.runs:>{runs + 1}}  {printable(row.text)}".rstrip()
            lines.append(text if len(text) <= width else text[: width - 1] + "…")
    for finding in block.findings:
        parts = (textwrap.wrap(part, width - 2) for part in printable(finding).splitlines())
        lines += [
            f"{'  ' if place else '- '}{line}" for place, line in enumerate(line for each in parts for line in each)
        ]
    return lines


def profiles_html(shown: list[HotLines], sentences: list[str]) -> str:
    """Return the profiles for a notebook, which may be light or dark and keeps only inline styles."""

    def text(words: str) -> str:
        return html.escape(printable(words))

    def row_html(row: HotLine) -> str:
        figures = "".join(f'<td style="padding: 0 .5em">{each}</td>' for each in (row.number, row.share, row.runs))
        style = "padding: 0 .5em; text-align: left; white-space: pre; font-family: monospace"
        code = f'<td style="{style}">{text(row.text)}</td>'
        return f'<tr style="background: rgba(230, 100, 20, {0.6 * row.heat:.2f})">{figures}{code}</tr>'

    def block_html(block: HotLines) -> str:
        table = f"<table>{''.join(map(row_html, (_HEAD, *block.rows)))}</table>" if block.rows else ""
        findings = "".join(f"<li>{text(each)}</li>" for each in block.findings)
        return f'<div style="flex: 1 1 24em"><b>{text(block.title)}</b>{table}<ul>{findings}</ul></div>'

    blocks = f'<div style="display: flex; flex-wrap: wrap; gap: 1em">{"".join(map(block_html, shown))}</div>'
    return f'<div class="tex2jax_ignore mathjax_ignore">{blocks}{"".join(f"<p>{text(s)}</p>" for s in sentences)}</div>'


def listing_text(block: HotLines) -> str:
    return "\n".join(_text_lines(HotLines("", [], block.rows), 200))
