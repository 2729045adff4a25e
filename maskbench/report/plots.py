"""The plots."""

from itertools import groupby
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, MaxNLocator, NullLocator

from maskbench.analysis.ranking import Standing
from maskbench.report.canvas import (
    GRID,
    INK,
    PAPER,
    STYLES,
    YOURS,
    Label,
    canvas,
    label_directly,
    label_room,
    tag,
    time_axis,
)
from maskbench.report.rankings import SMALLEST_MEMORY
from maskbench.results import AnswerMap, ProblemResult, Series
from maskbench.text.wording import format_bytes


def _style(standing: Standing) -> tuple[str, str]:
    return STYLES.get(standing.entrant.backend, YOURS) if standing.entrant.own else YOURS


def _label(problem: ProblemResult, standing: Standing, point: tuple[float, float]) -> Label:
    index = next(i for i, entrant in enumerate(problem.entrants) if entrant is standing.entrant)
    return Label(standing.entrant.name, point, _style(standing)[0], tag(index), not standing.entrant.own)


def _legend(figure: Figure, handles: list[Any], narrow: bool) -> None:
    spacing = {"handletextpad": 0.3, "columnspacing": 0.7 if narrow else 1.5, "handlelength": 1.2}
    figure.legend(handles=handles, loc="lower center", ncols=len(handles), fontsize=7 if narrow else 9, **spacing)


def _keys(field: list[Standing]) -> list[Any]:
    styles = {each.entrant.backend if each.entrant.own else "yours": _style(each) for each in field}
    return [Line2D([], [], color=c, marker=m, ls="", label=name) for name, (c, m) in sorted(styles.items())]


def time_against_size(problem: ProblemResult, field: list[Standing], limit: float, narrow: bool) -> Figure:
    lines = []
    for each in field:
        late = [(each.stop.size, limit)] if each.stop and each.stop.status == "timeout" else []
        if each.points or late:
            lines.append((each, late, _label(problem, each, (each.points + late)[-1])))
    largest = max(label.point[0] for *_, label in lines)
    # A line that stops short is labelled above the plot, unless that would cross most of it.
    highest, lowest = (pick(y for each, late, _ in lines for _, y in each.points + late) for pick in (max, min))
    above = [label for *_, label in lines if label.point[0] < largest and label.point[1] ** 2 > highest * lowest]
    beside = [label for *_, label in lines if label not in above]
    right, top = (label_room([label.text for label in group], narrow) for group in (beside, above))
    figure, axes = canvas(narrow, 260 if narrow else 300, right, top * (1 if narrow else 0.85))
    for each, late, label in lines:
        colour, marker = _style(each)
        shared: dict[str, Any] = {"color": colour, "gid": label.group, "lw": 1.3 if each.entrant.own else 2.6}
        if each.points:
            axes.plot(
                *zip(*each.points, strict=True),
                marker=marker,
                ms=(3 if narrow else 4.5) if each.entrant.own else 9,
                **shared,
            )
        if late:
            axes.plot(*zip(*each.points[-1:], *late, strict=True), ls="--", **shared)
            axes.plot(*late[0], marker="^", ms=8, mfc=PAPER, **shared)
    _size_axis(axes, problem, field[0].headline)
    time_axis(axes)
    label_directly(axes, beside, narrow)
    label_directly(axes, above[::-1], narrow, above=True)  # at a shared time-out, the slower line is on the left
    bound = Line2D([], [], color=INK, marker="^", mfc=PAPER, ls="", label=f"more than {limit:g} s")
    _legend(figure, _keys([each for each, *_ in lines]) + [bound] * any(late for _, late, _ in lines), narrow)
    return figure


def _size_axis(axes: Axes, problem: ProblemResult, headline: int) -> None:
    if problem.growth == "power":
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(numticks=4))
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 4, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda size, _: f"{size:,.0f}"))
    axes.axvline(headline, color=GRID, lw=5, zorder=0)
    axes.set_xlabel(problem.size_name)


def time_against_memory(problem: ProblemResult, field: list[Standing], narrow: bool) -> Figure:
    ranked = [(each, each.ranked) for each in field if each.ranked]
    figure, axes = canvas(
        narrow, max(140, min(600, 16 * len(ranked))), label_room([e.entrant.name for e, _ in ranked], narrow)
    )
    labels = []
    for each, cell in ranked:
        labels.append(label := _label(problem, each, (max(cell.memory or 0, SMALLEST_MEMORY), cell.seconds)))
        axes.plot(
            *label.point, marker=_style(each)[1], ms=7 if each.entrant.own else 12, color=label.colour, gid=label.group
        )
    axes.set_xscale("log")
    most = max(4 * SMALLEST_MEMORY, *(label.point[0] for label in labels))
    axes.set_xlim(SMALLEST_MEMORY / 1.5, most * 1.5)
    step = 16 if narrow and most > 32 * SMALLEST_MEMORY else 4
    axes.xaxis.set_major_locator(FixedLocator([SMALLEST_MEMORY * step**power for power in range(10)]))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda size, _: "≤ " * int(size <= SMALLEST_MEMORY) + format_bytes(size))
    )
    axes.set_xlabel("peak memory growth")
    time_axis(axes)
    label_directly(axes, labels, narrow)
    _legend(figure, _keys([each for each, _ in ranked]), narrow)
    return figure


def answer_map(answers: AnswerMap, narrow: bool) -> Figure:
    figure, axes = canvas(narrow, 170 if narrow else 220)
    colours = {"1": STYLES["cython"][0], "0": STYLES["python"][0]}
    for y, row in enumerate(answers.rows, 1):
        runs = [(digit, [x for x, _ in run]) for digit, run in groupby(enumerate(row), lambda pair: pair[1])]
        for digit, colour in colours.items():
            spans = [(xs[0] - 0.5, len(xs)) for each, xs in runs if each == digit]
            axes.broken_barh(spans, (y - 0.45, 0.9), color=colour, lw=0)
    axes.set(xlabel=answers.x_name, ylabel=answers.y_name, xmargin=0, ymargin=0.01)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5]))
    _legend(figure, [Patch(color=colours["1"], label=answers.yes), Patch(color=colours["0"], label=answers.no)], narrow)
    return figure


def over_commits(commits: list[str], group: list[Series], narrow: bool) -> Figure:
    height = max(140, min(600, 14 * len(group)))
    figure, axes = canvas(narrow, height, label_room([series.variant for series in group], narrow))
    place, labels = {commit: index for index, commit in enumerate(commits)}, []
    for series in group:
        first = next(iter(series.seconds.values()))
        points = {commit: (place[commit], seconds / first) for commit, seconds in series.seconds.items()}
        marks = [points[change.after] for change in series.changes if change.confirmed and change.after in points]
        colour = YOURS[0] if marks else STYLES["cython"][0]
        axes.plot(*zip(*points.values(), strict=True), color=colour, marker="o", ms=3, lw=2.2 if marks else 0.8)
        for mark in marks:
            axes.plot(*mark, color=colour, marker="*", ms=14)
        labels.append(Label(series.variant, list(points.values())[-1], colour, bold=bool(marks)))
    axes.set_yscale("log", base=2)
    low, high = axes.get_ylim()
    axes.set_ylim(min(low, 0.45), max(1.1 * high, 2.2))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda ratio, _: f"{ratio:g}×"))
    axes.grid(axis="y")
    ticks = range(0, len(commits), -(-len(commits) // (3 if narrow else 8)))
    axes.set_xticks(ticks, [commits[tick][:7] for tick in ticks])
    axes.set_xlabel("commit")
    label_directly(axes, labels, narrow)
    _legend(figure, [Line2D([], [], color=YOURS[0], marker="*", ms=10, ls="", label="confirmed change")], narrow)
    return figure
