"""Read known answers from a CSV file, which has a column for each parameter and one named `expected`."""

import csv
import io
from pathlib import Path

from maskbench.checking.cases import Case, in_order
from maskbench.contract import Parameter, Problem
from maskbench.contract.lists import parse_value
from maskbench.contract.reading import find_header, without_fence
from maskbench.text.errors import BadInput
from maskbench.text.files import MOST_INPUT_BYTES, read_text

MOST_LINES = 1_000_000


def read_cases(problem: Problem, path: Path) -> list[Case]:
    text = without_fence(read_text(path))
    if text.count("\n") > MOST_LINES:
        raise BadInput(f"{path} has more than {MOST_LINES:,} lines")
    wanted = [*problem.parameters, Parameter("expected", problem.answer)]
    header = find_header(text, wanted)
    if header is None:
        raise BadInput(f"{path} has no header with the columns {', '.join(each.name for each in wanted)}")
    if repeated := [each.name for each in wanted if header.names.count(each.name) > 1]:
        raise BadInput(f"{path}, line {header.line}: two columns are named {repeated[0]}")
    columns = [header.names.index(each.name) for each in wanted]
    csv.field_size_limit(MOST_INPUT_BYTES)
    lines = io.StringIO(text, newline="\n").readlines()[header.line :]
    rows = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    try:
        cases = [_case(problem, row, columns, len(header.names)) for row in rows if any(map(str.strip, row))]
    except (BadInput, csv.Error) as error:
        raise BadInput(f"{path}, line {header.line + rows.line_num}: {getattr(error, 'cause', error)}") from None
    if not cases:
        raise BadInput(f"{path} has no rows below its header")
    return in_order(problem, cases)


def _case(problem: Problem, row: list[str], columns: list[int], width: int) -> Case:
    if any(cell.strip() for cell in row[width:]):
        raise BadInput(f"{len(row)} cells under a header of {width}: put quotes round a cell that holds a separator")
    *cells, answer = (row[column].strip() if column < len(row) else "" for column in columns)
    if len(cells) == 1 and problem.parser:
        args = problem.parse(cells[0])
    else:
        args = problem.validate(*map(_cell_value, problem.parameters, cells))
    return Case(args, _cell_value(Parameter("expected", problem.answer), answer))


def _cell_value(parameter: Parameter, cell: str) -> object:
    if not cell:
        raise BadInput(f"{parameter.name} is empty")
    return parse_value(parameter.name, parameter.type, cell)
