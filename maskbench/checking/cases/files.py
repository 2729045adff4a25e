"""Read and write known answers: CSV files, and folders of .in and .out files as judges lay them out."""

import csv
import io
import json
import re
from dataclasses import replace
from itertools import count, zip_longest
from pathlib import Path
from typing import Any

from maskbench.checking.cases.case import Case, in_order
from maskbench.comparing import Difference
from maskbench.comparing.tolerance import as_written
from maskbench.contract import Judge, Parameter, Text
from maskbench.contract.problem import with_lengths
from maskbench.problems.loaded import LoadedProblem
from maskbench.reading.arguments import find_header, without_fence
from maskbench.reading.inputs import read_as_the_judges, read_input
from maskbench.reading.lists import parse_value
from maskbench.reading.printed import parse_output
from maskbench.text.errors import BadInput
from maskbench.text.files import MOST_INPUT_BYTES, files_below, read_text, write_whole
from maskbench.text.wording import excerpt, format_bytes
from maskbench.transport.answers import UNKNOWN, Unreadable

MOST_LINES = 1_000_000  # these three refuse a wrong file or folder at once, and are far above any contest's tests
MOST_FILES = 10_000
MOST_FOLDER_BYTES = 1 << 30
_OUTPUT_SUFFIXES = (".out", ".ans")
_OUTPUT_FOLDERS = {"in": "out", "input": "output"}
_UNKNOWN_CELL = "?"  # the problem decides


def programs_problem(folder: Path) -> LoadedProblem:
    """Return the problem to use when there is no problem file: a program must print the words of the .out file."""
    return LoadedProblem(
        name=folder.resolve().name,
        title=folder.resolve().name,
        parameters=(Parameter("stdin", Text()),),
        answer=Text(),
        workloads={},
        size_name="characters",
        checker=_difference_in_words,
        judge=Judge(as_stdin=str),
    )


def _difference_in_words(given: str, got: str, expected: str) -> Difference | None:
    if got.split() == expected.split():
        return None
    pairs = enumerate(zip_longest(got.split(), expected.split()), 1)
    place, words = next((place, pair) for place, pair in pairs if pair[0] != pair[1])
    ours, theirs = (excerpt(word) if word else "nothing" for word in words)
    advice = "If several answers are right, give a program that tells, with --checker"
    return Difference(f"word {place:,} is {ours} against {theirs}. {advice}", is_inside=True)


def read_cases(problem: LoadedProblem, path: Path) -> list[Case]:
    """Return the cases in one file, or in every .in and .csv file in and below a folder."""
    files = [file for file in files_below(path) if file.is_file()] if path.is_dir() else []
    outputs = _outputs_by_input(files)
    found = [*outputs, *(file for file in files if file.suffix == ".csv" and file not in outputs)]
    if sum(file.stat().st_size for file in (*found, *filter(None, outputs.values()))) > MOST_FOLDER_BYTES:
        raise BadInput(f"{path} holds more than {format_bytes(MOST_FOLDER_BYTES)} of cases")
    if len(found) > MOST_FILES:
        raise BadInput(f"{path} holds more than {MOST_FILES:,} case files")
    if path.is_dir() and not found:
        raise BadInput(f"{path} holds no .in file, no .csv file, and no folders in/ and out/")
    cases = []
    outputs = outputs if found else _outputs_by_input([path])
    for file in found or [path]:
        cases += [_read_pair(problem, file, outputs[file])] if file in outputs else _read_csv(problem, file)
    if modulus := problem.judge.modulus:
        cases = [replace(c, modulus=modulus) if type(c.expected) is int and c.expected < modulus else c for c in cases]
    return in_order(problem, cases)


def _outputs_by_input(files: list[Path]) -> dict[Path, Path | None]:
    """Return each input's output, which lies beside it or else in a folder out/ beside its folder in/.

    Where there are such folders, any other input with no output is one of the sources that they were made from.
    """
    outputs, apart = dict[Path, Path | None](), dict[Path, Path | None]()
    for file in files:
        beside = [file.with_suffix(suffix) for suffix in _OUTPUT_SUFFIXES]
        folder = file.absolute().parent
        if folder.name in _OUTPUT_FOLDERS and (out := folder.with_name(_OUTPUT_FOLDERS[folder.name])).is_dir():
            names = [*(each.name for each in beside), file.name, file.name.replace(folder.name, out.name, 1)]
            apart[file] = next(filter(Path.is_file, (out / name for name in names)), None)
        elif file.suffix == ".in":
            outputs[file] = next(filter(Path.is_file, beside), None)
    return {file: output for file, output in outputs.items() if output or not apart} | apart


def _read_pair(problem: LoadedProblem, file: Path, output: Path | None) -> Case:
    text = read_text(file)
    if output is None and not (problem.has_general_reference or problem.defaults):
        raise BadInput(f"{file} has no {file.stem}.out, beside it or in a folder out/")
    expected = parse_output(problem.answer, read_text(output)) if output else UNKNOWN
    if isinstance(expected, Unreadable) or (isinstance(expected, float) and not problem.answer.has_floats):
        raise BadInput(f"{output} does not hold an answer of type {problem.answer.annotation()}")
    try:
        args = (read_as_the_judges(problem, text) or read_input(problem, text)) if problem.path else (text,)
    except BadInput as error:
        advice = "It must be in the form that as_stdin writes. Whole programs can be checked with no PROBLEM."
        raise BadInput(f"{file}: {error}. {advice}") from None
    # A file that is not in the judge's form is rewritten in it for programs, unless the problem has no such form.
    is_as_judged = problem.judge.as_stdin is with_lengths or problem.judge.as_stdin(*args).split() == text.split()
    return Case(args, expected, stdin=text if is_as_judged else None, file=str(file))


def save_case(problem: LoadedProblem, folder: Path, name: str, args: list[Any], expected: Any) -> Path:
    """Write a case as a CSV file whose cells are JSON. A file of that name that holds another case is left as it is."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*(p.name for p in problem.parameters), "expected"])
    writer.writerow([*map(_json_cell, args), _UNKNOWN_CELL if expected is None else _json_cell(expected)])
    data, stem = text.getvalue().encode(), re.sub(r"[^\w.-]+", "_", name).lstrip(".")
    folder.mkdir(parents=True, exist_ok=True)
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.csv" for number in count(1))
    path = next(each for each in paths if not each.exists() or each.read_bytes() == data)
    write_whole(path, data)
    return path


def _json_cell(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _read_csv(problem: LoadedProblem, path: Path) -> list[Case]:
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
    return cases


def _case(problem: LoadedProblem, row: list[str], columns: list[int], width: int) -> Case:
    if any(cell.strip() for cell in row[width:]):
        raise BadInput(f"{len(row)} cells under a header of {width}: put quotes round a cell that holds a separator")
    *cells, answer = (row[column].strip() if column < len(row) else "" for column in columns)
    if len(cells) == 1 and problem.parser:
        args = read_input(problem, cells[0])
    else:
        args = problem.validate(*map(_cell_value, problem.parameters, cells))
    if answer == _UNKNOWN_CELL:
        return Case(args)
    return Case(args, as_written(_cell_value(Parameter("expected", problem.answer), answer)))


def _cell_value(parameter: Parameter, cell: str) -> object:
    if not cell:
        raise BadInput(f"{parameter.name} is empty")
    return parse_value(parameter.name, parameter.type, cell)
