"""Find a repository's jobs: its bench files, and its folders of variants."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from maskbench.catalogue.bench_files import looks_like_a_bench_file, require_known_settings
from maskbench.catalogue.header import variant_files
from maskbench.sides import repository
from maskbench.sides.side import Side
from maskbench.system.checkout import is_checkout
from maskbench.text.errors import BadInput
from maskbench.text.files import read_source

HOW_TO_START = "write one with `maskbench init benchmarks/NAME.py --functions`"
_OUR_EXAMPLES = ("maskbench/starting/starter/", "docs/examples/")


class FoundJob(NamedTuple):
    name: str
    path: Path  # in the working tree: a bench file, or a problem's folder
    has_variants: bool


def working_jobs(root: Path, asked: list[Path]) -> list[FoundJob]:
    """Return the jobs of the files that were asked for, or else all those in the working tree."""
    files = [_inside(root, file) for file in asked] or _job_files(root, repository.listed_files(root))
    for file in files:
        if not _has_variants(file):
            require_known_settings(file)
    return _named(root, root, dict.fromkeys(files))


def committed_jobs(side: Side) -> list[FoundJob]:
    """Return the jobs that a commit has. The working tree's bench files must not have been put there yet."""
    return _named(side.checkout, side.working, _job_files(side.checkout, repository.tracked_files(side.checkout)))


def counterpart(job: FoundJob, working: list[FoundJob], committed: list[FoundJob]) -> FoundJob | None:
    """Return the job as a commit has it: at the same path, or else moved from another under the same name."""
    same_path = [each for each in committed if each.path == job.path]
    kept = {each.path for each in working}
    moved = [each for each in committed if each.path.name == job.path.name and each.path not in kept]
    return next((each for each in (*same_path, *moved) if each.has_variants == job.has_variants), None)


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
            has_variants,
        )
        for path, has_variants in paths.items()
    ]


def _inside(root: Path, asked: Path) -> Path:
    read_source(asked)  # so that a file that cannot be read is named as it was typed
    if not (file := asked.parent.resolve() / asked.name).is_relative_to(root):
        raise BadInput(f"{asked} is outside this repository: move it inside, where it need not be committed")
    return file
