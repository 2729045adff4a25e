"""Put the working tree's bench files into a commit's side, so that both sides run the same jobs."""

import filecmp
import os
from pathlib import Path
from typing import NamedTuple

from maskbench.catalogue.bench_files import looks_like_a_bench_file
from maskbench.changes.finding import FoundJob
from maskbench.sides.checkouts import copy_file, make_way_for
from maskbench.sides.side import Side


class Borrowed(NamedTuple):
    """Each is a list of paths from the top of the repository."""

    replaced: list[str]  # bench files of which the commit has another version
    helpers: list[str]  # other files, which the commit lacks


def bench_file_of(job: FoundJob) -> Path | None:
    """Return the file that lists the job's FUNCTIONS, if it has any."""
    if not job.has_variants:
        return None if job.is_a_suite else job.path
    return job.path / "problem.py" if looks_like_a_bench_file(job.path / "problem.py") else None


def borrow_bench_files(side: Side, jobs: list[FoundJob], working_files: set[Path]) -> Borrowed:
    """Copy the bench files, and whatever the commit lacks of a folder of benchmarks that holds one.

    No other file is borrowed, and no helper is replaced, since it may be the very code that has changed.
    """
    listed = (file for job in jobs for file in (bench_file_of(job), *_files_of_a_suite(job, working_files)))
    files = list(dict.fromkeys(filter(None, listed)))
    replaced = [
        file for file in files if side.place_of(file).is_file() and not filecmp.cmp(file, side.place_of(file), False)
    ]
    above = {folder for file in files for folder in file.parents if side.working in folder.parents}
    of_suites = {job.path if job.kind == "asv" else file.parent for job in jobs for file in job.files}
    # A folder of tests that lies in the package may be beside the code under test.
    of_suites = {
        folder for folder in of_suites if folder in above and folder.name.lower().startswith(("test", "asv", "perf"))
    }
    folders = tuple(f"{folder}/" for folder in above if folder.name.lower().startswith("bench") or folder in of_suites)
    beside = (file for file in sorted(working_files - set(files)) if str(file).startswith(folders))
    helpers = [file for file in beside if not os.path.lexists(side.place_of(file))]
    for file in (*files, *helpers):
        borrow(side, file)
    return Borrowed(*([str(file.relative_to(side.working)) for file in each] for each in (replaced, helpers)))


def _files_of_a_suite(job: FoundJob, working_files: set[Path]) -> list[Path]:
    """Return every module of an asv suite, or a pytest suite's files with each conftest.py above them."""
    if job.kind == "asv":
        return sorted(
            file for file in working_files if job.path in file.parents and file.suffix == ".py" and file.is_file()
        )
    above = {folder / "conftest.py" for file in job.files for folder in file.parents}
    return [*job.files, *sorted(file for file in above & working_files if file.is_file())]


def borrow(side: Side, file: Path) -> None:
    """Give the side a copy of one of the working tree's files, and never a link to it."""
    make_way_for(side.place_of(file), side.checkout)
    copy_file(file.resolve(), side.place_of(file))
