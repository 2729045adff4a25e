"""Read TSPLIB files, with the distances that G. Reinelt's "TSPLIB 95" defines."""

import math
import re
from collections.abc import Callable

from maskbench.contract import Args, Integer

MOST_CITIES = 1000

Point = tuple[float, float]

_KEYWORD = re.compile(
    r"^[ \t]*(?:(?P<section>[A-Z_]+_SECTION|EOF)\b[ \t]*:?|(?P<name>[A-Z_]+)[ \t]*:(?P<value>.*))", re.M
)
_READ = {"TYPE", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT", "EDGE_WEIGHT_SECTION", "NODE_COORD_SECTION"}
_NO_PART_OF_THE_COSTS = {
    *("NAME", "COMMENT", "EOF", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE", "DISPLAY_DATA_SECTION", "TOUR_SECTION"),
    "EDGE_DATA_FORMAT",  # it describes a section that is refused
}
_NOT_SUPPORTED = {
    "EDGE_DATA_SECTION": "lists of the only roads",
    "FIXED_EDGES_SECTION": "fixed edges",
    **dict.fromkeys(("CAPACITY", "DEMAND_SECTION", "DEPOT_SECTION"), "vehicles"),
}
# Which cells of the matrix a format lists, row by row. A triangle's columns are the other triangle's rows.
_LISTS_CELL: dict[str, Callable[[int, int], bool]] = {
    "FULL_MATRIX": lambda row, column: True,
    **dict.fromkeys(("UPPER_ROW", "LOWER_COL"), lambda row, column: column > row),
    **dict.fromkeys(("LOWER_ROW", "UPPER_COL"), lambda row, column: column < row),
    **dict.fromkeys(("UPPER_DIAG_ROW", "LOWER_DIAG_COL"), lambda row, column: column >= row),
    **dict.fromkeys(("LOWER_DIAG_ROW", "UPPER_DIAG_COL"), lambda row, column: column <= row),
}


def _squared(a: Point, b: Point) -> float:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def _radians(coordinate: float) -> float:
    """Convert from DDD.MM. The published optima rest on truncated degrees, and on this value of pi."""
    degrees = int(coordinate)
    return 3.141592 * (degrees + 5 * (coordinate - degrees) / 3) / 180


def _on_the_globe(a: Point, b: Point) -> int:
    (latitude_a, longitude_a), (latitude_b, longitude_b) = map(_radians, a), map(_radians, b)
    across = math.cos(longitude_a - longitude_b)
    cosine = ((1 + across) * math.cos(latitude_a - latitude_b) - (1 - across) * math.cos(latitude_a + latitude_b)) / 2
    return int(6378.388 * math.acos(max(-1, min(1, cosine))) + 1)


_DISTANCES: dict[str, Callable[[Point, Point], int]] = {
    "EUC_2D": lambda a, b: int(math.sqrt(_squared(a, b)) + 0.5),
    "CEIL_2D": lambda a, b: math.ceil(math.sqrt(_squared(a, b))),
    "ATT": lambda a, b: math.ceil(math.sqrt(_squared(a, b) / 10)),
    "GEO": _on_the_globe,
}


def read_tsplib(text: str) -> Args | None:
    """Return the costs in a TSPLIB file, or None if the text is not one."""
    if "DIMENSION" not in text and "_SECTION" not in text:
        return None
    parts = _parts(text.replace("```", ""))
    kind = (parts.get("TYPE", "").split() or ["TSP"])[0]
    if kind not in ("TSP", "ATSP"):
        raise ValueError(f"this TSPLIB file has TYPE {kind[:20]}, and only TSP and ATSP are read")
    _refuse_what_would_be_ignored(parts)
    cities = Integer(1, MOST_CITIES).from_text("DIMENSION", _required(parts, "DIMENSION"))
    if _choice(parts, "EDGE_WEIGHT_TYPE", ["EXPLICIT", *_DISTANCES]) == "EXPLICIT":
        return (_listed_costs(parts, cities),)
    distance, points = _DISTANCES[parts["EDGE_WEIGHT_TYPE"]], _points(parts, cities)
    return ([[0 if i == j else distance(a, b) for j, b in enumerate(points)] for i, a in enumerate(points)],)


def _refuse_what_would_be_ignored(parts: dict[str, str]) -> None:
    for name in parts:
        if name in _NOT_SUPPORTED:
            raise ValueError(f"this TSPLIB file has {_NOT_SUPPORTED[name]} ({name}), which are not supported")
        if name not in _READ and name not in _NO_PART_OF_THE_COSTS:
            raise ValueError(f"this TSPLIB file has {name[:40]}, which is no keyword of a TSP or ATSP file")
    if parts.get("EDGE_WEIGHT_TYPE") in _DISTANCES:
        if "EDGE_WEIGHT_SECTION" in parts or parts.get("EDGE_WEIGHT_FORMAT", "FUNCTION") != "FUNCTION":
            raise ValueError("this TSPLIB file lists its weights, but its EDGE_WEIGHT_TYPE is not EXPLICIT")
        if parts.get("NODE_COORD_TYPE", "TWOD_COORDS") != "TWOD_COORDS":
            raise ValueError(f"NODE_COORD_TYPE must be TWOD_COORDS for {parts['EDGE_WEIGHT_TYPE']}")
    elif parts.get("TYPE", "").startswith("ATSP") and parts.get("EDGE_WEIGHT_FORMAT", "FULL_MATRIX") != "FULL_MATRIX":
        raise ValueError("an ATSP file needs a FULL_MATRIX, since its costs differ by direction")


def _parts(text: str) -> dict[str, str]:
    """Return the text of each header line and section, by its keyword."""
    parts: dict[str, str] = {}
    for found in _KEYWORD.finditer(text):
        name, following = found["name"] or found["section"], _KEYWORD.search(text, found.end())
        if name in parts and name != "COMMENT":
            raise ValueError(f"this TSPLIB file has {name[:40]} twice")
        section = text[found.end() : following.start() if following else None]
        parts[name] = (found["value"] if found["name"] else section).strip()
    return parts


def _required(parts: dict[str, str], name: str) -> str:
    if name not in parts:
        raise ValueError(f"this TSPLIB file has no {name}")
    return parts[name]


def _choice(parts: dict[str, str], name: str, known: list[str]) -> str:
    if _required(parts, name) not in known:
        raise ValueError(f"{name} must be one of {', '.join(known)}, not {parts[name][:20]!r}")
    return parts[name]


def _words(parts: dict[str, str], name: str, count: int) -> list[str]:
    """Line breaks mean nothing in a section."""
    words = _required(parts, name).split(None, count)
    if len(words) != count:
        found = "more" if len(words) > count else f"{len(words):,}"
        raise ValueError(f"{name} should hold {count:,} numbers for this DIMENSION, and holds {found}")
    return words


def _listed_costs(parts: dict[str, str], cities: int) -> list[list[int]]:
    form = _choice(parts, "EDGE_WEIGHT_FORMAT", list(_LISTS_CELL))
    cells = [(row, column) for row in range(cities) for column in range(cities) if _LISTS_CELL[form](row, column)]
    costs = [[0] * cities for _ in range(cities)]
    for (row, column), word in zip(cells, _words(parts, "EDGE_WEIGHT_SECTION", len(cells)), strict=True):
        costs[row][column] = 0 if row == column else Integer().from_text("a weight", word)
        if form != "FULL_MATRIX":
            costs[column][row] = costs[row][column]
    return costs


def _points(parts: dict[str, str], cities: int) -> list[Point]:
    words = _words(parts, "NODE_COORD_SECTION", 3 * cities)
    for word in words:
        if not re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", word) or abs(float(word)) > 1e15:
            raise ValueError(f"a coordinate must be a number of up to 15 digits, not {word[:20]!r}")
    rows = sorted(zip(*(map(float, words[start::3]) for start in range(3)), strict=True))
    if len({number for number, _, _ in rows}) < cities:
        raise ValueError("two lines of NODE_COORD_SECTION have the same city number")
    return [(x, y) for _, x, y in rows]
