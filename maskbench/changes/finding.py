"""Find a repository's jobs: its bench files, its folders of variants, and its asv and pytest suites."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from maskbench.catalogue.bench_files import looks_like_a_bench_file, require_known_settings
from maskbench.catalogue.header import variant_files
from maskbench.catalogue.suite_files import ASV_SETTINGS, asv_folder, pytest_benchmarks
from maskbench.sides import repository
from maskbench.sides.side import Side
from maskbench.system.checkout import is_checkout
from maskbench.text.errors import BadInput
from maskbench.text.files import read_source

NOTHING_TO_RUN = (
    "this repository has no asv suite, no pytest benchmark, and no file that lists FUNCTIONS or JOBS: "
    "write one with `maskbench init benchmarks/NAME.py --functions`. "
    "An asv suite is found by its asv.conf.json, unless git ignores that"
)
_OUR_EXAMPLES = ("maskbench/starting/starter/", "docs/examples/")


class FoundJob(NamedTuple):
    """Its paths are in the working tree, even if it was found in a commit."""

    name: str
    path: Path  # a bench file, a problem's folder, an asv suite's folder, or the first file of a pytest suite
    kind: Literal["bench file", "variants", "asv", "pytest"]
    key: str | None = None  # in its file's JOBS
    functions: tuple[str, ...] = ()  # the names in such a job, where they are known
    files: tuple[Path, ...] = ()  # of a suite, that its benchmarks are looked for in

    @property
    def has_variants(self) -> bool:
        return self.kind == "variants"

    @property
    def is_a_suite(self) -> bool:
        return self.kind in ("asv", "pytest")


def working_jobs(root: Path, asked: list[Path]) -> list[FoundJob]:
    """Return the jobs of the files that were asked for, or else all those in the working tree.

    A file with JOBS is one of these until it has been run, which `changes/opening.py` does.
    """
    names, chosen = repository.listed_files(root), [_inside(root, file) for file in asked]
    own = [file for file in chosen if _has_variants(file) or looks_like_a_bench_file(file)]
    suites = list(_suites(root, root, names)) if len(own) < len(chosen) or not chosen else []
    if chosen:
        suites = [job._replace(files=kept) for job in suites if (kept := tuple(f for f in job.files if f in chosen))]
    in_suites = {file for job in suites for file in job.files}
    files = [file for file in chosen if file not in in_suites] if chosen else _job_files(root, names)
    for file in files:
        if not _has_variants(file):
            require_known_settings(file)
    return [*_named(root, root, dict.fromkeys(files)), *suites]


def committed_jobs(side: Side) -> list[FoundJob]:
    """Return the jobs that a commit has. The working tree's bench files must not have been put there yet."""
    top, names = side.checkout, repository.tracked_files(side.checkout)
    return [*_named(top, side.working, _job_files(top, names)), *_suites(top, side.working, names)]


def counterpart(job: FoundJob, working: list[FoundJob], committed: list[FoundJob]) -> FoundJob | None:
    """Return the job as a commit has it: at the same path, or else moved from another under the same name."""
    alike = [each for each in committed if each.kind == job.kind]
    kept = {(each.path, each.key) for each in working}
    same_place = [each for each in alike if (each.path, each.key) == (job.path, job.key)]
    gone = [each for each in alike if (each.path, each.key) not in kept]
    moved = [each for each in gone if each.name == job.name or (not job.key and each.path.name == job.path.name)]
    # A commit that cannot run its file of JOBS is taken to have them all.
    unread = [each for each in alike if job.key and (each.path, each.key) == (job.path, None)]
    return next(iter((*same_place, *moved, *unread)), None)


def _suites(top: Path, working: Path, names: list[str]) -> Iterator[FoundJob]:
    """Yield the suites among these files. maskbench's own asv suite times its variants, which are jobs already."""
    if is_checkout(top):
        return
    sources = [top / name for name in sorted(names) if name.endswith(".py") and (top / name).is_file()]

    def in_the_working_tree(files: Iterable[Path]) -> tuple[Path, ...]:
        return tuple(working / file.relative_to(top) for file in files if not looks_like_a_bench_file(file))

    settings = [top / name for name in sorted(names) if Path(name).name in ASV_SETTINGS and (top / name).is_file()]
    folders = [folder for folder in dict.fromkeys(map(asv_folder, settings)) if top in folder.parents]
    for folder in folders:
        if files := in_the_working_tree(file for file in sources if folder in file.parents):
            name = "asv" if len(folders) == 1 else f"asv {folder.relative_to(top)}"
            yield FoundJob(name, working / folder.relative_to(top), "asv", files=files)
    if files := in_the_working_tree(pytest_benchmarks(sources)):
        yield FoundJob("pytest", files[0], "pytest", files=files)


def _has_variants(file: Path) -> bool:
    return file.name == "problem.py" and bool(variant_files(file.parent))


def _job_files(top: Path, names: list[str]) -> list[Path]:
    skipped = _OUR_EXAMPLES if is_checkout(top) else ()
    files = (top / name for name in sorted(names) if name.endswith(".py") and not name.startswith(skipped))
    return [file for file in files if _has_variants(file) or looks_like_a_bench_file(file)]


def _named(top: Path, working: Path, files: Iterable[Path]) -> list[FoundJob]:
    """Name each job by its file or folder. Where two would share a name, each gets its whole path."""
    paths = {
        working / (file.parent if _has_variants(file) else file).relative_to(top): _has_variants(file) for file in files
    }
    stems = Counter(path.stem for path in paths)
    return [
        FoundJob(
            path.stem if stems[path.stem] == 1 else str(path.relative_to(working)).removesuffix(".py"),
            path,
            "variants" if has_variants else "bench file",
        )
        for path, has_variants in paths.items()
    ]


def _inside(root: Path, asked: Path) -> Path:
    read_source(asked)  # so that a file that cannot be read is named as it was typed
    if not (file := asked.parent.resolve() / asked.name).is_relative_to(root):
        raise BadInput(f"{asked} is outside this repository: move it inside, where it need not be committed")
    return file
