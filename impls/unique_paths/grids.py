"""Read and validate a grid."""

import re
from typing import Any

from maskbench.contract import Args, Parameter
from maskbench.contract.reading import after_name, as_list, excerpt, parse_json

GRID = Parameter(
    "grid", "vector<vector<int>>", ("obstacleGrid",), ("list[list[int]]", "NDArray[np.uint8]", "const uint8_t[:, ::1]")
)
MOST_SIDE = 4000


def _require_side(count: int, what: str) -> None:
    if count > MOST_SIDE:
        raise ValueError(f"the grid has more than {MOST_SIDE} {what}")


def _row(where: str, cells: Any, width: int | None) -> list[int]:
    row = as_list(where, cells)
    _require_side(len(row), "columns")
    if not row:
        raise ValueError(f"{where} is empty")
    if width is not None and len(row) != width:
        raise ValueError(f"the grid is ragged: {where} has {len(row)} cells, and the first row has {width}")
    if set(map(type, row)) == {int} and set(row) <= {0, 1}:
        return row
    for cell in row:
        if not hasattr(cell, "__index__") or cell not in (0, 1):
            raise ValueError(f"{where} holds {excerpt(cell)}, but a cell must be 0 or 1")
    return [int(cell) for cell in row]


def validate(grid: Any) -> Args:
    rows = as_list("grid", grid)
    if not rows:
        raise ValueError("the grid is empty")
    _require_side(len(rows), "rows")
    width = len(_row("row 1", rows[0], None))
    return ([_row(f"row {number}", row, width) for number, row in enumerate(rows, 1)],)


def parse(text: str) -> Args:
    """JSON, CSV or rows of digits."""
    first_line, text = after_name(text, GRID)
    if text.lstrip().startswith("["):
        if text.count("[") > MOST_SIDE + 1:
            raise ValueError(f"the grid has more than {MOST_SIDE} rows, or is nested too deeply")
        if "{" in text:
            raise ValueError("the grid holds a JSON object, but must be a list of rows")
        _require_side(max(row.count(",") for row in text.split("[")), "columns")  # before the slow part
        return (parse_json(text, first_line),)
    rows: list[list[int]] = []
    seen = 0
    for found in re.finditer(r'[^\s,;"].*', text):  # lines that hold more than separators
        start = text.rfind("\n", 0, found.start()) + 1
        first_line, seen = first_line + text.count("\n", seen, start), start
        _require_side(len(rows) + 1, "rows")
        rows.append(_row(f"line {first_line}", _cells(text[start : found.end()]), len(rows[0]) if rows else None))
    return (rows,)


def _cells(line: str) -> list[Any]:
    line = line.replace('"', "").rstrip(",; \t\r").lstrip(" ")
    # An empty cell stays a cell, so that it is an error and does not shift its neighbours.
    separator = next((mark for mark in ",;\t" if mark in line), None)
    cells = [cell.strip() for cell in line.split(separator, MOST_SIDE)]
    if len(cells) == 1 and cells[0].isdecimal():
        cells = list(cells[0][: MOST_SIDE + 1])
    digits = {"0": 0, "1": 1}
    return [digits.get(cell, cell) for cell in cells]
