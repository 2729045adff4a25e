"""The inputs that an entrant is held to."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from maskbench.contract import Args, Problem
from maskbench.contract.reading import excerpt, parameter_named, parse_natural, spelling
from maskbench.text.errors import BadInput
from maskbench.text.files import MOST_INPUT_BYTES, read_text

MOST_LINES = 1_000_000
_ANSWER_COLUMN = "expected"
_MOST_TITLE_LINES = 20


class Case(NamedTuple):
    args: Args
    expected: int | None = None  # None: whatever the other variants agree on
    fresh: bool = False  # run from fresh state, not after the cases before it


def in_order(problem: Problem, cases: Iterable[Case]) -> list[Case]:
    return sorted(cases, key=lambda case: problem.order(*case.args))


def conformance_cases(problem: Problem) -> list[Case]:
    small = [Case(args, problem.oracle(*args)) for args in problem.small_inputs()]
    edges = [Case(args, expected) for args, expected in problem.edge_cases()]
    return in_order(problem, [*small, *edges, *map(Case, problem.larger_inputs())])


def read_cases(problem: Problem, path: Path) -> list[Case]:
    """A CSV file with a column for each parameter and one named `expected`."""
    text = read_text(path)
    if text.count("\n") > MOST_LINES:
        raise BadInput(f"{path} has more than {MOST_LINES:,} lines")
    lines = io.StringIO(text, newline="\n").readlines()
    start, delimiter, columns = _find_header(problem, lines, path)
    csv.field_size_limit(MOST_INPUT_BYTES)
    rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    width, cases = len(next(rows)), []
    try:
        for row in rows:
            if any(cell.strip() for cell in row):
                cases.append(_case(problem, row, columns, width))
    except (ValueError, csv.Error) as error:
        cause = re.sub(r"^line \d+: ", "", str(error))  # a line within the cell
        raise BadInput(f"{path}, line {start + rows.line_num}: {cause}") from None
    if not cases:
        raise BadInput(f"{path} has no rows below its header")
    return in_order(problem, cases)


def _find_header(problem: Problem, lines: list[str], path: Path) -> tuple[int, str, list[int]]:
    wanted = [*(parameter.name for parameter in problem.parameters), _ANSWER_COLUMN]
    for index, line in enumerate(lines[:_MOST_TITLE_LINES]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter), [])
            names = [p.name if (p := parameter_named(cell, problem.parameters)) else spelling(cell) for cell in cells]
            if set(wanted) <= set(names):
                if repeated := [name for name in wanted if names.count(name) > 1]:
                    raise BadInput(f"{path}, line {index + 1}: two columns are named {repeated[0]}")
                return index, delimiter, [names.index(name) for name in wanted]
    raise BadInput(f"{path} has no header with the columns {', '.join(wanted)}")


def _case(problem: Problem, row: list[str], columns: list[int], width: int) -> Case:
    if any(cell.strip() for cell in row[width:]):
        raise BadInput(f"{len(row)} cells under a header of {width}: put quotes round a cell that holds a separator")
    *values, answer = (row[column].strip() if column < len(row) else "" for column in columns)
    if len(values) == 1:
        args = problem.parse(values[0])
    else:
        args = tuple(parse_natural(p.name, value) for p, value in zip(problem.parameters, values, strict=True))
    if problem.answer_type is not bool:
        return Case(problem.validate(*args), parse_natural(_ANSWER_COLUMN, answer))
    if answer.lower() not in ("true", "false", "1", "0"):
        raise BadInput(f"{_ANSWER_COLUMN} must be true or false, not {excerpt(answer)}")
    return Case(problem.validate(*args), answer.lower() in ("true", "1"))
