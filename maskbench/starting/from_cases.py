"""Draft a problem from .in and .out files, by finding one layout that fits them all."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from maskbench.checking.cases.files import programs_problem, read_cases
from maskbench.contract import Boolean, Float, Integer, ListOf, Text
from maskbench.reading.printed import parse_output
from maskbench.starting.draft import Draft
from maskbench.transport.answers import plain, readings_of

Rows = list[list[str]]  # the words of one file, by line
_MOST_LINES = 8  # that are not in a block of rows
_MOST_COLUMNS_APART = 4  # so few mean different things, as the ends of an edge and its weight do
_MOST_EXAMPLES, _MOST_EXAMPLE_BYTES = 10, 2000
_ANSWER_TYPES = (Integer(), Float(), Boolean(), ListOf(Integer()), ListOf(Float()), ListOf(ListOf(Integer())), Text())
_WHOLE, _REAL = re.compile(r"0|-?[1-9][0-9]{0,18}"), re.compile(r"-?[0-9]*\.[0-9]+|-?[0-9]{1,18}")


class _Part(NamedTuple):
    """A value that each file has in one place."""

    shape: Literal["word", "line", "column", "rows"]
    values: list[Any]  # by file
    counted_by: int | None = None  # the place of the word that gives its length
    is_one_less: bool = False  # than that word, as a tree's edges are
    starts_a_line: bool = True


def draft_from_cases(folder: Path) -> Draft:
    cases = read_cases(programs_problem(folder), folder)
    texts, outputs = [case.args[0] for case in cases], [case.expected for case in cases]
    answer = next(kind for kind in _ANSWER_TYPES if all(kind.holds(_answer(kind, each)) for each in outputs))
    files = [[line.split() for line in text.strip().splitlines() if line.strip()] for text in texts]
    parts = min(_layouts(files, []), key=len, default=None)
    draft, arguments = _laid_out(parts) if parts else _as_text(texts)
    short = [
        place for place, pair in enumerate(zip(texts, outputs, strict=True)) if len("".join(pair)) < _MOST_EXAMPLE_BYTES
    ]
    examples = tuple((arguments[place], _answer(answer, outputs[place])) for place in short[:_MOST_EXAMPLES])
    return draft._replace(answer=answer.annotation(), examples=examples)


def _answer(kind: Any, output: str) -> Any:
    def as_written(value: Any) -> Any:
        return list(map(as_written, value)) if isinstance(value, list) else float(value) if kind.has_floats else value

    read = plain(readings_of(parse_output(kind, output))[0])
    return as_written(read) if isinstance(read, list | float) else read


def _as_text(texts: list[str]) -> tuple[Draft, list[tuple[Any, ...]]]:
    """Draft a problem whose whole input is one string, for when no layout fits."""
    lines = [
        "# No one layout fits the files. Build an input of this size, as text.",
        f"text = {min(texts, key=len)[:2000]!r}",
    ]
    return Draft({"text": "str"}, "", (1,), lines, stdin_lines=("[text.rstrip()]",)), [(text,) for text in texts]


def _layouts(files: list[Rows], parts: list[_Part]) -> Iterator[list[_Part]]:
    """Yield every way to read the lines that are left, after these parts."""
    if not any(files):
        yield parts
    if not any(files) or sum(part.starts_a_line for part in parts) >= _MOST_LINES:
        return
    is_a_counted_line = False
    for place, counts in _counts(parts):
        # With a count of 0 a line is blank, and a block has no lines.
        lines = [rows[0] if rows and count else [] for rows, count in zip(files, counts, strict=True)]
        if any(counts) and list(map(len, lines)) == counts:
            is_a_counted_line = True
            left = [rows[bool(count) :] for rows, count in zip(files, counts, strict=True)]
            yield from _layouts(left, [*parts, _Part("line", lines, place)])
        for less in (False, True):
            blocks = [rows[: count - less] for rows, count in zip(files, counts, strict=True)]
            is_whole = all(len(block) == count - less for block, count in zip(blocks, counts, strict=True))
            if is_whole and max(map(len, blocks)) > 1:
                is_column = all(len(words) == 1 for block in blocks for words in block)
                values = [[words[0] for words in block] for block in blocks] if is_column else blocks
                part = _Part("column" if is_column else "rows", values, place, less)
                yield from _layouts(
                    [rows[len(block) :] for rows, block in zip(files, blocks, strict=True)], [*parts, part]
                )
    if not all(files):
        return
    firsts, rests = [rows[0] for rows in files], [rows[1:] for rows in files]
    if len(widths := set(map(len, firsts))) == 1 and max(widths) <= _MOST_LINES:
        words = [
            _Part("word", list(each), starts_a_line=not place) for place, each in enumerate(zip(*firsts, strict=True))
        ]
        yield from _layouts(rests, [*parts, *words])
    elif not is_a_counted_line:
        yield from _layouts(rests, [*parts, _Part("line", firsts)])


def _counts(parts: list[_Part]) -> Iterator[tuple[int, list[int]]]:
    for place, part in enumerate(parts):
        if part.shape == "word" and all(_WHOLE.fullmatch(word) and int(word) >= 0 for word in part.values):
            yield place, list(map(int, part.values))


def _words(value: Any) -> list[str]:
    return [word for item in value for word in _words(item)] if isinstance(value, list) else [value]


def _kind(part: _Part) -> type:
    words = _words(part.values)
    return int if all(map(_WHOLE.fullmatch, words)) else float if all(map(_REAL.fullmatch, words)) else str


def _converted(value: Any, kind: type) -> Any:
    return [_converted(item, kind) for item in value] if isinstance(value, list) else kind(value)


def _laid_out(parts: list[_Part]) -> tuple[Draft, list[tuple[Any, ...]]]:
    """Draft a problem from a layout. A word that gives a length is no parameter."""
    names = [
        f"{'value' if part.shape == 'word' else 'rows' if part.shape == 'rows' else 'items'}_{place + 1}"
        for place, part in enumerate(parts)
    ]
    lengths = _lengths(parts, names)
    kept = [place for place in range(len(parts)) if place not in lengths]
    counts = dict(_counts(parts))
    main = min(lengths, default=None if any(part.shape == "line" for part in parts) else min(counts, default=None))
    largest = max(counts[main]) if main is not None else max(len(value) for part in parts for value in part.values)

    generating, written, parameters = [], list[list[str]](), {}
    for place, part in enumerate(parts):
        name, depth = names[place], {"word": 0, "rows": 2}.get(part.shape, 1)
        if place in lengths or place == main:
            value = "size" if place == main else "rng.randint(1, size)"
        else:
            value = _random_part(part, parts, names)
        generating.append(f"{name} = {value}")
        if place in kept:
            parameters[name] = "list[" * depth + _kind(part).__name__ + "]" * depth
        written += [[]] * part.starts_a_line
        written[-1] = [*written[-1], lengths.get(place, name)]
    shapes = [part.shape for part in parts if part.starts_a_line]
    forms = {"word": "[{}]", "line": "{}", "column": "*([item] for item in {})", "rows": "*{}"}
    lines = tuple(forms[shape].format(", ".join(words)) for shape, words in zip(shapes, written, strict=True))
    sizes = tuple(sorted({max(1, largest // share) for share in ((100, 10, 1) if largest > 400 else (4, 2, 1))}))
    values = [_converted(parts[place].values, _kind(parts[place])) for place in kept]
    return Draft(parameters, "", sizes, generating, stdin_lines=lines), list(zip(*values, strict=True))


def _lengths(parts: list[_Part], names: list[str]) -> dict[int, str]:
    """Return, for each word that gives a length, how to get it back from a parameter."""
    lengths: dict[int, str] = {}
    for part, name in zip(parts, names, strict=True):
        if part.counted_by is not None:
            lengths.setdefault(part.counted_by, f"len({name})" + " + 1" * part.is_one_less)
    for place, (part, name) in enumerate(zip(parts, names, strict=True)):
        if (width := _width(part, parts[:place])) is not None:
            lengths.setdefault(width, f"len({name}{'[0]' * (part.shape != 'word')})")
    return lengths


def _width(part: _Part, before: list[_Part]) -> int | None:
    """Return the place of the word that gives the length of each of its rows or strings."""
    if part.shape == "line" or (part.shape != "rows" and _kind(part) is not str):
        return None
    widths = [{len(value)} if part.shape == "word" else set(map(len, value)) for value in part.values]
    return next((place for place, counts in _counts(before) if widths == [{count} for count in counts]), None)


def _random_part(part: _Part, parts: list[_Part], names: list[str]) -> str:
    """Return code that draws this part, within the range that the files have."""
    before = parts[: parts.index(part)]
    item, width = _random_item(part, before, names), _width(part, before)
    if part.shape == "word":
        return item
    if part.shape == "rows":
        widths = {len(row) for rows in part.values for row in rows}
        if width is None and len(widths) == 1 and max(widths) <= _MOST_COLUMNS_APART and _kind(part) is int:
            columns = ([[row[place] for row in rows] for rows in part.values] for place in range(max(widths)))
            item = f"[{', '.join(_random_item(_Part('column', each), before, names) for each in columns)}]"
        else:
            item = f"[{item} for _ in range({names[width] if width is not None else max(widths)})]"
    length = "size" if part.counted_by is None else names[part.counted_by] + " - 1" * part.is_one_less
    return f"[{item} for _ in range({length})]"


def _random_item(part: _Part, before: list[_Part], names: list[str]) -> str:
    kind, words, width = _kind(part), _words(part.values), _width(part, before)
    if kind is str:
        longest = "size" if part.shape == "word" and max(map(len, words)) > 1 else max(map(len, words))
        length = names[width] if width is not None and part.shape != "rows" else f"rng.randint(1, {longest})"
        return f'"".join(rng.choices({"".join(sorted(set("".join(words))))!r}, k={length}))'
    low, high = min(map(kind, words)), max(map(kind, words))
    # Values that never exceed a count, such as the ends of edges, are likely to be bound by it.
    bounds = (place for place, counts in _counts(before) if _stays_within(part, counts))
    bound = next((f"max({low}, {names[place]})" for place in bounds if high > 9), high)
    return f"rng.{'randint' if kind is int else 'uniform'}({low}, {bound})"


def _stays_within(part: _Part, counts: list[int]) -> bool:
    return all(float(word) <= count for value, count in zip(part.values, counts, strict=True) for word in _words(value))
