"""maskbench why."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from maskbench.catalogue.problems import problem_names
from maskbench.cli.entrants import FormName, FormOption
from maskbench.cli.terminal import Copy, Json, say
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.variants import variant
from maskbench.problems.loaded import LoadedProblem
from maskbench.text.errors import BadInput
from maskbench.text.names import match_name

_JSON_KEYS = ("name", "size", "seconds", "lines", "callers", "findings")


def why(
    asked: Annotated[
        str,
        typer.Argument(
            metavar="PROBLEM|NAME", help="A problem or a bench file; or alone, a benchmark of this repository."
        ),
    ],
    first: Annotated[
        str | None, typer.Argument(metavar="[FILE|VARIANT]", help="Your solution, or one of the problem's own.")
    ] = None,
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
    from maskbench.checking.check import DEFAULT_LIMIT
    from maskbench.profiling.profile import profiles

    with ExitStack() as stack:
        if first is None:
            problem, entrants = _by_name(stack, asked, copy or [])
        else:
            problem, entrants = _of_a_problem(stack, asked, [first, *filter(None, [other])], form, copy or [])
        found = [each.profile for each in profiles(problem, entrants, DEFAULT_LIMIT, size)]
    if as_json:
        print(json.dumps([{key: msgspec.to_builtins(getattr(each, key)) for key in _JSON_KEYS} for each in found]))
    else:
        print(Why(found, problem.size_name))
    raise typer.Exit(any(each.size is None for each in found))


def _by_name(stack: ExitStack, name: str, copy: list[Path]) -> tuple[LoadedProblem, list[Entrant]]:
    from maskbench.changes.named import open_by_name
    from maskbench.sides.repository import top_folder

    if name in problem_names() or Path(name).is_file():
        raise BadInput(f"name a file, a variant or a function after {name}")
    problem, entrant = stack.enter_context(open_by_name(top_folder(Path.cwd()), name, copy))
    return problem, [entrant]


def _of_a_problem(
    stack: ExitStack, asked: str, words: list[str], form: FormName | None, copy: list[Path]
) -> tuple[LoadedProblem, list[Entrant]]:
    """Return the problem and the entrants that the words name. Of several jobs, the first word picks one."""
    from maskbench.checking.check import as_meant
    from maskbench.languages import open_solutions
    from maskbench.sides.opening import open_with_its_project

    is_a_file = {word: Path(word).is_file() or bool(Path(word).suffix) or "/" in word for word in words}
    problems = stack.enter_context(open_with_its_project(asked, copy, say, needs_types=any(is_a_file.values())))
    problem, entrants = problems[0], []
    if problem.job_names:
        by_name = {code.name: each for each in reversed(problems) for code in each.functions}
        by_name |= {each.name: each for each in problems}
        problem = by_name[name := match_name(words[0], by_name, "job or function")]
        if name == problem.name:
            return problem, [variant(problem, each) for each in words[1:] or [problem.functions[0].name]]
    for word in words:
        if Path(word).is_dir() and "/" in word:
            raise BadInput(f"{word} is a folder: name one file")
        if is_a_file[word]:
            files = open_solutions(problem, [Path(word)], form, None, say, wanted=("samples", "counts"))
            entrants += [as_meant(problem, each) for each in stack.enter_context(files)]
        else:
            entrants.append(variant(problem, word))
    return problem, entrants
