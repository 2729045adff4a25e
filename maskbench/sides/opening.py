"""Open a problem so that a bench file gets the working tree's code, and never an installed copy of it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path

from maskbench.catalogue.bench_files import looks_like_a_bench_file, require_known_settings
from maskbench.catalogue.problems import locate
from maskbench.catalogue.roots import project_top
from maskbench.problems.loaded import LoadedProblem
from maskbench.sides.opened import missed_files_note
from maskbench.sides.side import Side
from maskbench.supervising.problem_process import LIMIT, open_problem
from maskbench.text.errors import BadInput, ProblemError


@contextmanager
def with_repository_paths(side: Side, opening: AbstractContextManager[LoadedProblem]) -> Iterator[LoadedProblem]:
    """Open a problem on a side, so that its errors name files as the user knows them."""
    try:
        with opening as problem:
            yield problem
    except BadInput as error:
        error.args = (side.with_repository_paths(str(error)),)
        raise


def open_in_side(
    side: Side, path: Path, limit: float = LIMIT, needs_types: bool = False, job: str | None = None
) -> AbstractContextManager[LoadedProblem]:
    """Open the side's copy of a problem in the working tree."""
    return with_repository_paths(
        side, open_problem(str(side.place_of(path)), limit, needs_types, side.environment, job)
    )


@contextmanager
def _each_job(open_one: Callable[..., AbstractContextManager[LoadedProblem]]) -> Iterator[list[LoadedProblem]]:
    with ExitStack() as stack:
        first = stack.enter_context(open_one())
        yield [first, *(stack.enter_context(open_one(job=name)) for name in first.job_names[1:])]


@contextmanager
def open_with_its_project(
    asked: str, copy: Sequence[Path], say: Callable[[str], None], limit: float = LIMIT, needs_types: bool = False
) -> Iterator[list[LoadedProblem]]:
    """Open any problem, or each of a file's JOBS. A bench file in a project is opened in a side of the working tree."""
    path = locate(asked)
    if is_a_bench_file := path.is_file() and looks_like_a_bench_file(path):
        require_known_settings(path)
    if not (is_a_bench_file and (root := project_top(path))):
        with _each_job(partial(open_problem, asked, limit, needs_types)) as problems:
            yield problems
        return
    from maskbench.sides.making import side_maker  # the build tools are slow to import

    with side_maker(root, [path], copy) as maker:
        side = maker.make(None)
        if side.build_failure:
            raise BadInput(f"the working tree does not build: {side.build_failure}")
        try:
            with _each_job(partial(open_in_side, side, path, limit, needs_types)) as problems:
                yield problems
        except ProblemError as error:
            if note := missed_files_note(side):
                raise BadInput(f"{error.without_blame}. {note}") from None
            raise
        if note := missed_files_note(side):
            say(note)
