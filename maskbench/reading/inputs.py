"""Read a problem's whole input from text, in whichever of its forms the text is."""

from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from maskbench.contract import Args, Problem
from maskbench.contract.problem import blaming_the_input
from maskbench.contract.values import as_lists
from maskbench.reading.arguments import parse_arguments
from maskbench.reading.choices import Choices
from maskbench.reading.judge_input import looks_like_judge_input, read_judge_input
from maskbench.text.errors import BadInput
from maskbench.text.wording import value_text

Note = Callable[[str], None]


class Reading(NamedTuple):
    args: Args
    phrase: str = ""  # says how it was read, if there are several
    advice: str = ""


def read_input(problem: Problem, text: str, note: Note = lambda text: None) -> Args:
    """Return the validated arguments. Refuse a text that can be read in two ways."""
    first, *others = readings_in(problem, text, note)
    if others:
        raise BadInput(f"it can be read {first.phrase}, or {others[0].phrase}: {others[0].advice}")
    return first.args


def readings_in(problem: Problem, text: str, note: Note) -> list[Reading]:
    """Return every different way to read the text as valid arguments. `note` is told of whatever is dropped."""
    if problem.parser:
        return [Reading(problem.validate(*blaming_the_input(problem.parser, text)))]
    if problem.other_format and (args := blaming_the_input(problem.other_format, text)) is not None:
        return [Reading(problem.validate(*args))]
    usual, readings, failure = Choices(), list[Reading](), None
    try:
        args = problem.validate(*parse_arguments(problem.parameters, text, usual))
        readings.append(Reading(args, " and ".join(each.usual for each in usual.met) or "as the arguments in order"))
    except BadInput as error:
        failure = error
    for choice in usual.met:
        with suppress(BadInput):
            args = problem.validate(*parse_arguments(problem.parameters, text, Choices(choice)))
            readings.append(Reading(args, choice.other, choice.advice))
    if failure and not readings:
        return [Reading(_as_the_judges_or_refused(problem, text, failure, note))]
    for each in usual.notes:
        note(each)
    readings += _beside_as_the_judges(problem, text)
    return [each for place, each in enumerate(readings) if not any(_are_same(each, r) for r in readings[:place])]


def _are_same(first: Reading, second: Reading) -> bool:
    return list(map(as_lists, first.args)) == list(map(as_lists, second.args))


def _beside_as_the_judges(problem: Problem, text: str) -> list[Reading]:
    """Return its reading as the judge's input, if it has several arguments and is laid out just as that is."""
    with suppress(BadInput):
        args = read_as_the_judges(problem, text) if len(problem.parameters) > 1 else None
        if args is not None and not _doubts_about_lines(problem, text, args):
            advice = f"write each list in brackets, as in {_values_text(problem, args)} for the second"
            return [Reading(args, "as the judge's input", advice)]
    return []


def _as_the_judges_or_refused(problem: Problem, text: str, error: BadInput, note: Note) -> Args:
    if (args := read_as_the_judges(problem, text)) is None:
        if not looks_like_judge_input(problem.parameters, text):
            raise error
        doubt = "if this is the judge's input, a count is wrong or a value is out of range"
        raise BadInput(f"{error.cause}; {doubt}", error.line)
    for each in _doubts_about_lines(problem, text, args):
        note(each)
    return args


def _values_text(problem: Problem, args: Args) -> str:
    pairs = zip(problem.parameters, args, strict=True)
    return ", ".join(f"{parameter.name} = {value_text(as_lists(value), 40)}" for parameter, value in pairs)


def read_as_the_judges(problem: Problem, text: str) -> Args | None:
    """Return the arguments from which `as_stdin` would write this text, if they can be found."""
    args = read_judge_input(problem.parameters, text, problem.judge.as_stdin)
    return None if args is None else problem.validate(*args)


def _doubts_about_lines(problem: Problem, text: str, args: Args) -> list[str]:
    """Return a note if the lines of a judge's input are joined or split. Refuse them if they are cut elsewhere."""
    theirs, usual = (
        set(accumulate(len(line.split()) for line in each.strip().splitlines()))
        for each in (text, problem.judge.as_stdin(*args))
    )
    reading = f"read as the judge's input, it gives {_values_text(problem, args)}"
    if not (theirs <= usual or usual <= theirs):
        raise BadInput(f"{reading}, but its lines are cut elsewhere: write each list in brackets, with no count")
    return [] if theirs == usual else [f"{reading[0].upper()}{reading[1:]}."]
