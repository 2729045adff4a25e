"""Open any kind of job on a side, and reach its functions on another."""

import pickle
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial

from maskbench.catalogue.bench_files import declares_jobs
from maskbench.catalogue.suite_files import asv_modules
from maskbench.changes.finding import FoundJob
from maskbench.changes.selection import Choice
from maskbench.entrants.runnables import Benchmark, PickledFunction, Runnable
from maskbench.loading.declarations import listed_loader
from maskbench.problems.loaded import FunctionCode, LoadedProblem
from maskbench.sides.opening import open_in_side, with_repository_paths
from maskbench.sides.side import Side
from maskbench.suites import asv, pytest_fixture
from maskbench.supervising.problem_process import supervised
from maskbench.supervising.suite_launcher import SECONDS_TO_IMPORT_A_SUITE
from maskbench.text.errors import ProblemError
from maskbench.text.files import read_source


def open_job(side: Side, job: FoundJob, choice: Choice) -> AbstractContextManager[LoadedProblem]:
    """Open a job. A suite's file that is excluded is never imported."""
    if not job.is_a_suite:
        return open_in_side(side, job.path, job=job.key)
    files = [side.place_of(file) for file in job.files if not choice.excludes([str(file.relative_to(side.working))])]
    if job.kind == "asv":
        modules = [each for each in asv_modules(side.place_of(job.path), files) if not choice.excludes([each])]
        load = partial(asv.load_suite, side.checkout, job.name, job.path.relative_to(side.working), modules)
    else:
        names = [str(file.relative_to(side.checkout)) for file in files]
        load = partial(pytest_fixture.load_suite, side.checkout, job.name, names)
    opened = supervised(pickle.dumps(load), job.name, SECONDS_TO_IMPORT_A_SUITE, side.environment)
    return with_repository_paths(side, opened)


def one_for_each_job(side: Side, found: list[FoundJob]) -> Iterator[FoundJob]:
    """Yield the jobs, with those of each file's JOBS in its place. A file that cannot be run stays as it is."""
    for job in found:
        named: list[FoundJob] = []
        if job.kind == "bench file" and not side.build_failure and declares_jobs(read_source(side.place_of(job.path))):
            with suppress(ProblemError), open_in_side(side, job.path) as problem:
                listed = zip(problem.job_names, problem.functions_by_job, strict=True)
                named = [job._replace(name=name, key=name, functions=functions) for name, functions in listed]
        yield from named or [job]


def runnable_on(side: Side, job: FoundJob, code: FunctionCode) -> Runnable:
    """Return how this side runs a function that the working tree's job lists."""
    if code.is_a_benchmark:
        return Benchmark(pickle.dumps(replace(pickle.loads(code.loader), top=side.checkout)), code.name)
    file = job.path / "problem.py" if job.has_variants else job.path
    return PickledFunction(listed_loader(side.place_of(file), code.name, job.key))
