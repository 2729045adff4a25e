"""Open the function or benchmark that a name stands for, among all the jobs of a repository."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from maskbench.changes import USUAL_FACTOR
from maskbench.changes.finding import NOTHING_TO_RUN, working_jobs
from maskbench.changes.opening import one_for_each_job, open_job
from maskbench.changes.selection import choice_in, names_for
from maskbench.entrants.entrant import Entrant, function_entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.sides.making import side_maker
from maskbench.text.errors import BadInput
from maskbench.text.wording import first_few


@contextmanager
def open_by_name(root: Path, name: str, copy: Sequence[Path]) -> Iterator[tuple[LoadedProblem, Entrant]]:
    """Open the one function that has this name, or else whose name holds this text, on the working tree's side."""
    if not (jobs := [job for job in working_jobs(root, []) if not job.has_variants]):
        raise BadInput(NOTHING_TO_RUN)
    choice = choice_in(root, [name], USUAL_FACTOR)
    with side_maker(root, [job.path for job in jobs], copy) as maker, ExitStack() as stack:
        if (side := maker.make(None)).build_failure:
            raise BadInput(f"the working tree does not build: {side.build_failure}")
        problems = {job: stack.enter_context(open_job(side, job, choice)) for job in one_for_each_job(side, jobs)}
        found = [(job, code) for job in problems for code in problems[job].functions if choice.selects(job, code.name)]
        found = [(job, code) for job, code in found if name in names_for(root, job, code.name)] or found
        if not found:
            raise BadInput(f"no benchmark, job or function here is named {name!r}")
        if len(found) > 1:
            raise BadInput(
                f"{name!r} could be any of these: {first_few([f'{job.name} {code.name}' for job, code in found])}"
            )
        [(job, code)] = found
        yield problems[job], function_entrant(code)
