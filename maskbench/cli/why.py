"""maskbench why."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from maskbench.cli.entrants import FormOption
from maskbench.cli.terminal import Copy, Json, ProblemArgument, say
from maskbench.entrants.variants import variant
from maskbench.text.errors import BadInput

_JSON_KEYS = ("name", "size", "seconds", "lines", "findings")


def why(
    asked: ProblemArgument,
    first: Annotated[str, typer.Argument(metavar="FILE|VARIANT", help="Your solution, or one of the problem's own.")],
    other: Annotated[str | None, typer.Argument(metavar="[OTHER]", help="A second one, to show beside it.")] = None,
    size: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: the largest that is quick, up to the ranked one.")
    ] = None,
    form: FormOption = None,
    copy: Copy = None,
    as_json: Json = False,
) -> None:
    """Show where the time goes, line by line."""
    import msgspec

    from maskbench.api.why import Why
    from maskbench.checking.check import DEFAULT_LIMIT, as_meant
    from maskbench.languages import open_solutions
    from maskbench.profiling.profile import profiles
    from maskbench.sides.opening import open_with_its_project

    with ExitStack() as stack:
        is_a_file = {
            word: Path(word).is_file() or bool(Path(word).suffix) or "/" in word for word in (first, other) if word
        }
        opening = open_with_its_project(asked, copy or [], say, needs_types=any(is_a_file.values()))
        problem, entrants = stack.enter_context(opening), []
        for word in filter(None, (first, other)):
            if Path(word).is_dir() and "/" in word:
                raise BadInput(f"{word} is a folder: name one file")
            if is_a_file[word]:
                files = open_solutions(problem, [Path(word)], form, None, say, wanted=("samples", "counts"))
                entrants += [as_meant(problem, each) for each in stack.enter_context(files)]
            else:
                entrants.append(variant(problem, word))
        found = [each.profile for each in profiles(problem, entrants, DEFAULT_LIMIT, size)]
    if as_json:
        print(json.dumps([{key: msgspec.to_builtins(getattr(each, key)) for key in _JSON_KEYS} for each in found]))
    else:
        print(Why(found, problem.size_name))
    raise typer.Exit(any(each.size is None for each in found))
