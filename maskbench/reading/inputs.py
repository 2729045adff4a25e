"""Read a problem's whole input from text, in whichever of its forms the text is."""

from itertools import accumulate

from maskbench.contract import Args, Problem
from maskbench.contract.problem import blaming_the_input
from maskbench.contract.values import as_lists
from maskbench.reading.arguments import parse_arguments
from maskbench.reading.judge_input import looks_like_judge_input, read_judge_input
from maskbench.reading.lists import Note, ignore
from maskbench.text.errors import BadInput
from maskbench.text.wording import value_text


def read_input(problem: Problem, text: str, note: Note = ignore) -> Args:
    """Return the validated arguments. `note` is told of anything that could have been read another way."""
    if problem.parser:
        return problem.validate(*blaming_the_input(problem.parser, text))
    if problem.other_format and (args := blaming_the_input(problem.other_format, text)) is not None:
        return problem.validate(*args)
    notes: list[str] = []
    try:
        args = problem.validate(*parse_arguments(problem.parameters, text, notes.append))
    except BadInput as error:
        if (args := read_as_the_judges(problem, text)) is None:
            if not looks_like_judge_input(problem.parameters, text):
                raise
            doubt = "if this is the judge's input, a count is wrong or a value is out of range"
            raise BadInput(f"{error.cause}; {doubt}", error.line) from None
        notes.clear()  # they are about a reading that was not taken
        notes += _doubts_about_lines(problem, text, args)
    finally:
        for each in notes:
            note(each)
    return args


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
    values = (f"{p.name} = {value_text(as_lists(v), 40)}" for p, v in zip(problem.parameters, args, strict=True))
    reading = f"read as the judge's input, it gives {', '.join(values)}"
    if not (theirs <= usual or usual <= theirs):
        raise BadInput(f"{reading}, but its lines are cut elsewhere: write each list in brackets, with no count")
    return [] if theirs == usual else [f"{reading[0].upper()}{reading[1:]}."]
