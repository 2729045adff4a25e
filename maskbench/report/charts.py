"""The plots, as Vega-Lite. One description gives both the page's interactive chart and the Markdown's SVG.

The page sets the parameters: who is `shown`, who is `stressed`, the `compared` size, and the legend's `columns`.
"""

from itertools import groupby
from typing import Any

from maskbench.analysis.ranking import Standing, standings, times_at, times_by_size
from maskbench.report.document import Chart
from maskbench.report.rankings import SMALLEST_MEMORY, memory_text
from maskbench.results import AnswerMap, ProblemResult, Series
from maskbench.text.wording import duration, number, printable

MOST_LINES = 16
# These read on light and on dark. The first six are Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ("#1a85c8", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8a63d2", "#999933")
COLOURS_OF_MANY = (*COLOURS, "#e0435c", "#7f8b99", "#2bbfb0", "#a8703c", "#5a6ff0", "#6fb83a", "#e85fd0", "#c9a97a")
_SHAPES = ("circle", "square", "diamond", "cross", "triangle-down")
_WIDTH, _NARROWEST_LABEL, _WIDEST_LABEL, _LETTER_PIXELS, _SYMBOL_PIXELS = 760, 150, 260, 7, 15
_COLUMN_GAP_PIXELS = 26  # a saved plot is laid out in our font, and the reader's may be wider
_BAR_PIXELS = 18
_GUIDE = "#8a94a0"
_TIME_LABEL = (
    "datum.label == '' ? '' : datum.value >= 1 ? format(datum.value, '~r') + ' s' : "
    "replace(replace(format(datum.value, '~s'), /([mµn])$/, ' $1'), /$/, 's')"
)
_MEMORY_LABEL = f"(datum.value <= {SMALLEST_MEMORY} ? '≤ ' : '') + format(datum.value / 1048576, ',') + ' MiB'"
_CONFIG = {
    "font": "Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "axis": {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal", "labelAngle": 0},
    "axisX": {"grid": False, "labelOverlap": "greedy", "labelSeparation": 8},
    "legend": {
        "labelFontSize": 12,
        "orient": "bottom",
        "title": None,
        "symbolOpacity": 1,
        "columnPadding": _COLUMN_GAP_PIXELS,
    },
}
Spec = dict[str, Any]


def _chart(name: str, rows: list[Spec], layers: list[Spec], height: int, **parameters: Any) -> Chart:
    spec = {
        "data": {"values": rows},
        "params": [{"name": key, "value": value} for key, value in parameters.items()],
        "layer": layers,
        "width": _WIDTH,
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "config": _CONFIG,
    }
    return Chart(name, spec)


def _names_in(problem: ProblemResult) -> list[str]:
    return [printable(each.name) for each in problem.entrants]


def _by_name(
    name: str, everyone: list[str], rows: list[Spec], layers: list[Spec], height: int, **parameters: Any
) -> Chart:
    """Give each name a colour and a shape by its place among everyone, so that it has the same in every plot."""
    names = list(dict.fromkeys(row["name"] for row in rows))
    label_pixels = min(_WIDEST_LABEL, max(_NARROWEST_LABEL, _LETTER_PIXELS * max(map(len, names), default=0)))
    column_pixels = label_pixels + _SYMBOL_PIXELS + _COLUMN_GAP_PIXELS
    legend = {"columns": {"expr": "columns"}, "direction": "horizontal", "labelLimit": label_pixels}
    legend["values"] = {"expr": "shown"}
    colour = {"field": "name", "scale": {"domain": everyone, "range": COLOURS_OF_MANY}, "legend": legend}
    shape = {"field": "name", "scale": {"domain": everyone, "range": _SHAPES}, "legend": legend}
    for layer in (each for each in layers if "data" not in each):
        layer["encoding"] |= {"color": colour, **({"shape": shape} if layer["mark"].pop("shaped", False) else {})}
        layer["transform"] = [{"filter": "indexof(shown, datum.name) >= 0"}, *layer.get("transform", [])]
    chart = _chart(
        name, rows, layers, height, shown=names[:MOST_LINES], stressed="", columns=_WIDTH // column_pixels, **parameters
    )
    chart.spec["usermeta"] = {"names": names, "most": MOST_LINES, "columnPixels": column_pixels}
    return chart


def _points(position: Spec, only: str = "true", **mark: Any) -> Spec:
    """Return the layer of points. The page finds the one that is nearest to the pointer, and shows its `tip`."""
    seen = {"type": "point", "filled": True, "size": 45, "opacity": 1, "shaped": "shape" not in mark, **mark}
    return {"mark": seen, "encoding": {**position}, "transform": [{"filter": only}]}


def _lines(position: Spec, only: str = "true", **mark: Any) -> Spec:
    width = {"condition": {"test": "datum.name == stressed", "value": 4}, "value": 1.6}
    encoding = {**position, "strokeWidth": width}
    return {"mark": {"type": "line", **mark}, "encoding": encoding, "transform": [{"filter": only}]}


def _time_axis() -> Spec:
    axis: Spec = {"labelExpr": _TIME_LABEL, "tickCount": 8, "title": None, "ticks": False, "labelPadding": 4}
    axis["gridOpacity"] = {"condition": {"test": "datum.label == ''", "value": 0}, "value": 1}
    return {
        "field": "seconds",
        "type": "quantitative",
        "scale": {"type": "log", "nice": False, "padding": 12},
        "axis": axis,
    }


def time_against_size(
    name: str, problem: ProblemResult, field: list[Standing], limit: float, fewest_sizes: int = 2
) -> Chart | None:
    rows, times = list[Spec](), times_by_size(field)
    for each in field:
        own = [(cell.size, times[cell.size][cell.entrant]) for cell in each.finished]
        points = [(size, seconds, duration(seconds)) for size, seconds in own]
        if timed_out := each.stop if each.stop and each.stop.status == "timeout" else None:
            points.append((timed_out.size, limit, f"more than {limit:g} s"))
        for place, (size, seconds, time) in enumerate(points, 1):
            tip = f"{printable(each.entrant.name)}: {time} at {printable(problem.size_name)} = {size:,}"
            row = {"name": printable(each.entrant.name), "size": size, "seconds": float(f"{seconds:.4g}"), "tip": tip}
            rows.append({**row, "from_timeout": len(points) - place if timed_out else len(points) + 1})
    sizes = sorted({row["size"] for row in rows})
    if len(sizes) < fewest_sizes:
        return None
    scale = {**({"type": "log"} if problem.growth == "power" else {"zero": False}), "nice": False, "padding": 10}
    axis = {"values": sizes, "format": ",d", "title": printable(problem.size_name)}
    position = {"x": {"field": "size", "type": "quantitative", "scale": scale, "axis": axis}, "y": _time_axis()}
    band = {
        "data": {"values": [{}]},
        "transform": [{"calculate": "compared", "as": "size"}],
        "mark": {"type": "rule", "color": _GUIDE, "opacity": 0.25, "strokeWidth": 8},
        "encoding": {"x": position["x"]},
    }
    layers = [
        band,
        _lines(position, "datum.from_timeout > 0"),
        _lines(position, "datum.from_timeout <= 1", strokeDash=[4, 3]),
        _points(position, "datum.from_timeout == 0", shape="triangle-up", filled=False, size=110),
        _points(position, "datum.from_timeout > 0"),
    ]
    return _by_name(name, _names_in(problem), rows, layers, 300, compared=field[0].ranked_size)


def time_by_input(name: str, problem: ProblemResult) -> Chart | None:
    """Draw a bar for each entrant on each named input. Inputs differ too much for one scale, so each has its own."""
    rows: list[Spec] = []
    for workload in problem.workloads:
        field = standings(problem, workload)
        times = times_at(field, 1)
        ranked = [each.entrant.name for each in field if each.ranked]
        for each in ranked:
            entrant, on, time = printable(each), printable(workload.name), duration(times[each])
            share = times[each] / max(times[other] for other in ranked)
            rows.append(
                {"name": entrant, "input": on, "share": share, "time": time, "tip": f"{entrant}: {time} on {on}"}
            )
    if not rows:
        return None
    position = {
        "x": {"field": "share", "type": "quantitative", "axis": None, "scale": {"domain": [0, 1.25], "nice": False}},
        "y": {"field": "input", "type": "nominal", "sort": None, "title": None, "axis": {"labelLimit": 120}},
        "yOffset": {"field": "name", "type": "nominal", "sort": None},
    }
    bars = {"mark": {"type": "bar"}, "encoding": {**position}}
    labels = {
        "mark": {"type": "text", "align": "left", "dx": 4, "fontSize": 12},
        "encoding": {**position, "text": {"field": "time"}},
    }
    names, inputs = ({row[key] for row in rows} for key in ("name", "input"))
    return _by_name(name, _names_in(problem), rows, [bars, labels], _BAR_PIXELS * len(inputs) * (len(names) + 1))


def time_against_memory(name: str, problem: ProblemResult, field: list[Standing]) -> Chart | None:
    times = times_at(field, field[0].ranked_size) if field else {}
    ranked = [each.ranked for each in field if each.ranked and each.ranked.memory is not None]
    rows = [
        {
            "name": printable(cell.entrant),
            "bytes": max(cell.memory or 0, SMALLEST_MEMORY),
            "seconds": times[cell.entrant],
            "tip": f"{printable(cell.entrant)}: {duration(times[cell.entrant])} and {memory_text(cell)}",
        }
        for cell in ranked
    ]
    if len(rows) < 3 or all((cell.memory or 0) < 8 * SMALLEST_MEMORY for cell in ranked):
        return None
    ticks = [SMALLEST_MEMORY * 2**power for power in range(20)]
    axis = {"values": ticks, "labelExpr": _MEMORY_LABEL, "labelBound": True, "title": "peak growth of memory"}
    x = {"field": "bytes", "type": "quantitative", "scale": {"type": "log", "nice": False, "padding": 30}, "axis": axis}
    return _by_name(name, _names_in(problem), rows, [_points({"x": x, "y": _time_axis()}, size=110)], 220)


def answer_map(name: str, answers: AnswerMap) -> Chart:
    x_name, y_name, words = printable(answers.x_name), printable(answers.y_name), {"1": answers.yes, "0": answers.no}
    rows: list[Spec] = []
    for y, row in enumerate(answers.rows, 1):
        for digit, run in groupby(enumerate(row), lambda pair: pair[1]):
            xs, word = [x for x, _ in run], printable(words.get(digit, ""))
            span = f"{xs[0]}" if len(xs) == 1 else f"{xs[0]} to {xs[-1]}"
            tip = f"{y_name} {y}, {x_name} {span}: {word}"
            rows.append({"from": xs[0] - 0.5, "to": xs[-1] + 0.5, "y": y, "answer": word, "tip": tip})
    encoding = {
        "x": {"field": "from", "type": "quantitative", "title": x_name, "scale": {"nice": False}},
        "x2": {"field": "to"},
        "y": {"field": "y", "type": "ordinal", "sort": "descending", "title": y_name, "axis": {"labelOverlap": True}},
        "color": {"field": "answer", "scale": {"domain": [*map(printable, words.values())], "range": COLOURS[:2]}},
        "tooltip": {"field": "tip"},
    }
    return _chart(name, [row for row in rows if row["answer"]], [{"mark": "rect", "encoding": encoding}], 260)


def over_commits(name: str, dates: dict[str, str], group: list[Series]) -> Chart | None:
    """`dates` are by commit, in order, and are empty where they are not known."""
    rows: list[Spec] = []
    labels = {commit: printable(f"{commit[:7]} {date}".strip()) for commit, date in dates.items()}
    for series in group:
        first, variant = next(iter(series.seconds.values())), printable(series.variant)
        confirmed = {change.after for change in series.changes if change.confirmed}
        for commit, seconds in series.seconds.items():
            size = f" at size {series.size:,}" if series.size else ""
            tip = f"{variant}, {labels[commit]}: {duration(seconds)}{size}, {number(seconds / first)}× its first time"
            row = {
                "name": variant,
                "commit": labels[commit],
                "ratio": seconds / first,
                "confirmed": commit in confirmed,
            }
            rows.append({**row, "tip": tip + ", a confirmed step" * (commit in confirmed)})
    if len(dates) < 2:
        return None
    order = list(labels.values())
    ratios = [row["ratio"] for row in rows]
    scale = {"type": "log", "base": 2, "domain": [min(0.5, *ratios), max(2, *ratios)], "nice": False, "padding": 12}
    position = {
        "x": {
            "field": "commit",
            "type": "ordinal",
            "scale": {"domain": order},
            "axis": {"labelExpr": "split(datum.label, ' ')"},
        },
        "y": {
            "field": "ratio",
            "type": "quantitative",
            "scale": scale,
            "title": None,
            "axis": {"labelExpr": "format(datum.value, '~r') + '×'"},
        },
    }
    rings = _points(position, "datum.confirmed", shape="circle", filled=False, size=350)
    everyone = list(dict.fromkeys(row["name"] for row in rows))
    return _by_name(name, everyone, rows, [_lines(position), rings, _points(position)], 200)
