"""Have a commit's side make its own inputs, wherever they hold objects of the project's own classes.

An object that the working tree's classes made would hide a change to its constructor, and may not fit the old classes.
Plain inputs are made once, so that a commit can be run even if it lacks what the generator needs.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path

from maskbench.changes.borrowing import bench_file_of
from maskbench.changes.finding import FoundJob
from maskbench.contract import Args, OutOfRange
from maskbench.loading.problem_files import load_what_it_can
from maskbench.problems.loaded import LoadedProblem
from maskbench.sides.side import Side
from maskbench.supervising.problem_process import supervised
from maskbench.text.errors import ProblemError
from maskbench.transport.pickling import dumps
from maskbench.transport.sealed import SealedArgs


class SidesProblem:
    """A bench file as one side runs it. It is loaded only if it is needed."""

    def __init__(self, side: Side, file: Path, job_name: str | None, stack: ExitStack) -> None:
        self.side, self.file, self._job_name, self._stack = side, file, job_name, stack
        self._made: dict[str, Args] = {}  # by the digest of the working tree's input

    @cached_property
    def problem(self) -> LoadedProblem:
        loader = dumps(partial(load_what_it_can, self.side.place_of(self.file), self._job_name))
        place = str(self.file.relative_to(self.side.working))
        return self._stack.enter_context(supervised(loader, place, environment=self.side.environment))

    def own_input(self, args: Args) -> Args:
        """Return this side's version of an input. It raises OutOfRange if the side cannot make that."""
        if not isinstance(args, SealedArgs) or args.origin is None:
            return args
        if args.sealed.digest not in self._made:
            try:
                if isinstance(args.origin, int):
                    self._made[args.sealed.digest] = list(self.problem.edge_cases())[args.origin][0]
                elif isinstance(args.origin, str):
                    self._made[args.sealed.digest] = self.problem.workloads[args.origin].inputs(1)[0]
                else:
                    assert self.problem.draw
                    self._made[args.sealed.digest] = self.problem.draw(args.origin).args
            except (ProblemError, LookupError) as error:
                cause = (
                    error.without_blame if isinstance(error, ProblemError) else "it lacks one of the inputs or EXAMPLES"
                )
                raise OutOfRange(f"it cannot make the input: {self.side.with_repository_paths(cause)}") from None
        return self._made[args.sealed.digest]


@contextmanager
def sides_problem(side: Side, job: FoundJob) -> Iterator[SidesProblem]:
    with ExitStack() as stack:
        yield SidesProblem(side, bench_file_of(job) or job.path, job.key, stack)
