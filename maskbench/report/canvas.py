"""What every plot shares: size, colours, direct labels and SVG output."""

import io
import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from matplotlib.transforms import IdentityTransform

from maskbench.text.wording import duration, printable

INK, GRID, PAPER = "#1b1f24", "#d9dde3", "#fffffe"
# Okabe and Ito's palette, which colour-blind readers can tell apart. The marker says the same as the colour.
STYLES = {"python": ("#e69f00", "o"), "numpy": ("#009e73", "D"), "numba": ("#cc79a7", "s"), "cython": ("#0072b2", "X")}
YOURS = ("#d55e00", "*")
_THEMED = {INK: "ink", GRID: "rule", PAPER: "paper", STYLES["cython"][0]: "cython"}
_LONGEST_LABEL = 22
_SETTINGS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "maskbench",
    "text.parse_math": False,
    "font.family": "DejaVu Sans",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": GRID,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    **dict.fromkeys(("figure.facecolor", "axes.facecolor"), PAPER),
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), INK),
}


class Label(NamedTuple):
    text: str
    point: tuple[float, float]
    colour: str
    group: str = ""  # see `tag`
    bold: bool = False


def tag(entrant: int) -> str:
    return f"entrant-{entrant}"


def canvas(narrow: bool, height: float, right: float = 12, top: float = 12) -> tuple[Figure, Axes]:
    """Sizes are in points. Margins are fixed, so that labels can be placed before anything is drawn."""
    width, left, bottom = 310 if narrow else 680, 50, 58
    figure = Figure((width / 72, (height + top + bottom) / 72), dpi=72)
    total = height + top + bottom
    return figure, figure.add_axes((left / width, bottom / total, (width - left - right) / width, height / total))


def label_room(names: Sequence[str], narrow: bool) -> float:
    """Points needed beside the plot for the longest of these."""
    return 20 + min(_LONGEST_LABEL, max(map(len, names), default=0)) * (4.4 if narrow else 5.5)


def time_axis(axes: Axes) -> None:
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.yaxis.set_major_locator(LogLocator(subs=(1,) if high > 30 * low else (1, 2, 5), numticks=12))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda seconds, _: re.sub(r"\.0+ ", " ", duration(seconds))))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y")
    axes.set_axisbelow(True)


def _spread(wanted: list[float], gap: float, low: float, high: float) -> list[float]:
    """Move ascending positions as little as possible to be `gap` apart, within bounds."""
    gap = min(gap, (high - low) / max(1, len(wanted) - 1))
    runs: list[list[float]] = []  # each holds the starts that its members would like it to have
    for index, position in enumerate(wanted):
        runs.append([position - index * gap])
        while len(runs) > 1 and sum(runs[-2]) / len(runs[-2]) > sum(runs[-1]) / len(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    starts = [min(max(sum(run) / len(run), low), high - (len(wanted) - 1) * gap) for run in runs for _ in run]
    return [start + index * gap for index, start in enumerate(starts)]


def label_directly(axes: Axes, labels: Sequence[Label], narrow: bool, above: bool = False) -> None:
    """Write the labels in the margin, to the right or above, each joined to its point by a dotted line."""
    axes.autoscale_view()
    axes.set_autoscale_on(False)
    box, along = axes.bbox, 0 if above else 1
    placed = sorted(
        ((axes.transData.transform(each.point), each) for each in labels), key=lambda p: (p[0][along], -p[0][1])
    )
    size = 7.2 if narrow else 9
    gap = size * (1.7 if above and not narrow else 1.25)
    bounds = (box.x0, box.x1) if above else (box.y0, box.y1)
    for (point, label), at in zip(placed, _spread([p[along] for p, _ in placed], gap, *bounds), strict=True):
        x, y = (at, box.y1 + 14) if above else (box.x1 + 14, at)
        text = printable(label.text if len(label.text) <= _LONGEST_LABEL else label.text[: _LONGEST_LABEL - 1] + "…")
        shared: dict[str, Any] = {"transform": IdentityTransform(), "clip_on": False, "gid": label.group or None}
        axes.plot([point[0], x], [point[1], y], ls=":", lw=0.8, color=label.colour, zorder=1, **shared)
        turn = (90 if narrow else 50) if above else 0
        weight = "bold" if label.bold else "normal"
        axes.text(
            x + 2 * (not above),
            y + 2 * above,
            text,
            size=size,
            weight=weight,
            va="center",
            rotation=turn,
            rotation_mode="anchor",
            **shared,
        )


def to_svg(draw: Callable[[bool], Figure], narrow: bool) -> str:
    # A glyph that matplotlib's font lacks is still drawn by the browser.
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings(action="ignore"):  # type: ignore[arg-type]
        buffer = io.StringIO()
        draw(narrow).savefig(buffer, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = buffer.getvalue()

    def tidy(element: re.Match[str]) -> str:
        text = re.sub(r'^<g id="entrant-(\d+)"', r'<g data-entrant="\1"', element[0])
        text = re.sub(r'^<g id="[^"]*"', "<g", text).replace("'DejaVu Sans'", "'DejaVu Sans', Verdana, sans-serif")
        return re.sub(r"(\d\.\d\d)\d+", r"\1", text)

    return re.sub(r"<[^>]+>", tidy, svg[svg.index("<svg") :])


def themed(svg: str) -> str:
    """Take the colours that differ between light and dark from the page."""
    colours = re.compile("|".join(_THEMED))
    return re.sub(r"<[^>]+>", lambda element: colours.sub(lambda c: f"var(--{_THEMED[c[0]]})", element[0]), svg)
