"""A repository's files in a folder of their own, as they are or as they were at a commit, built if they need to be."""

import re
import shutil
import sys
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from maskbench.catalogue.checkout import is_checkout
from maskbench.catalogue.roots import import_roots, source_folders
from maskbench.catalogue.tools import run_tool
from maskbench.contract.problem import Tree
from maskbench.sides import repository

BINARIES = (".so", ".pyd", ".dylib", ".pyc", ".o", ".a")
_BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_BUILDS_AN_EXTENSION = re.compile(
    r"ext[-_]modules|Extension\b|cythonize|cffi_modules|mypycify|mesonpy|scikit_build|maturin"
)
_MADE_BY_TOOLS = re.compile(r"\..*|build|dist|__pycache__|.*\.egg-info|.*\.(c|cpp)|reports")
_BUILD_SECONDS = 1800
_BUILT = ".maskbench-built"


@dataclass(eq=False)
class Copy:
    folder: Path
    working: Path  # the repository's own top folder
    borrowed: set[Path] = field(default_factory=set)  # from the working tree, by their places in this copy

    def place_of(self, file: Path) -> Path:
        """Of a file of the working tree."""
        return self.folder / file.relative_to(self.working)

    @cached_property
    def build_failure(self) -> str:
        """Empty if it has no extension, or they were built. That is done when this is first asked."""
        for number, project in enumerate(self.compiled_projects):
            if failure := _build(project, self.folder / _BUILT / str(number)):
                return failure
        return ""

    @cached_property
    def compiled_projects(self) -> list[Path]:
        def builds_one(folder: Path, files: list[str]) -> bool:
            settings = ((folder / name).read_text(errors="replace") for name in _BUILD_FILES if name in files)
            return any(map(_BUILDS_AN_EXTENSION.search, settings)) and not is_checkout(folder)

        return [folder for folder, files in source_folders(self.folder) if builds_one(folder, files)]

    def tree_for(self, problem: Path) -> Tree:
        """For a problem of the working tree."""
        built = () if self.build_failure else sorted((self.folder / _BUILT).glob("*"))
        return Tree(self.folder, self.working, (*built, *import_roots(self.folder, self.place_of(problem))))

    def name_of(self, file: Path) -> str:
        """The same in every copy, for one that was built too."""
        parts = file.relative_to(self.folder).parts
        return str(Path(*(parts[2:] if parts[0] == _BUILT else parts)))

    def borrow(self, problem: Path) -> None:
        """A problem's own file as it is now, and whichever of the files beside it this copy lacks."""
        folder = problem.parent
        holds_the_project = folder == self.working or any((folder / name).exists() for name in _BUILD_FILES)
        for file in repository.working_files(self.working):
            is_beside = file.parent == folder or (file.is_relative_to(folder) and not holds_the_project)
            if file == problem or (is_beside and not self.place_of(file).exists()):
                _copy(file, self.place_of(file))
                self.borrowed.add(self.place_of(file))
        _copy(problem, self.place_of(problem))  # git may ignore it


def copy_of(working: Path, commit: str | None, folder: Path) -> Copy:
    """With no commit, of the working tree. Data and generated modules that git ignores are shared by every copy."""
    copy = Copy(folder, working)
    if commit:
        repository.write_out(working, commit, folder)
    else:
        folder.mkdir(parents=True)
        for file in repository.working_files(working):
            _copy(file, copy.place_of(file))
    for path in repository.ignored_paths(working):
        is_made = _MADE_BY_TOOLS.fullmatch(path.name) or path.suffix in BINARIES or (path / "pyvenv.cfg").exists()
        with suppress(OSError):  # this commit tracks it, or lacks its folder
            if not is_made:
                copy.place_of(path).symlink_to(path)
    return copy


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir() and not source.is_symlink():  # a submodule
        shutil.copytree(source, target, True, shutil.ignore_patterns(".git", "__pycache__", "*.so"), dirs_exist_ok=True)
    else:
        target.unlink(missing_ok=True)
        shutil.copy2(source, target, follow_symlinks=False)


def _build(project: Path, site: Path) -> str:
    """With the tools that are installed, or else with those that it asks for. Returns the output, if neither works."""
    wheels = site.with_name(f".wheels-{site.name}")
    command = [sys.executable, "-P", "-m", "build", "--wheel", "--outdir", str(wheels), str(project)]
    no_git = {"SETUPTOOLS_SCM_PRETEND_VERSION": "0"}
    has_built, output = run_tool(
        [*command, "--no-isolation", "--skip-dependency-check"], _BUILD_SECONDS, project, no_git
    )
    if not has_built and re.search(r"ModuleNotFoundError|BackendUnavailable|is not available", output):
        has_built, output = run_tool(command, _BUILD_SECONDS, project, no_git)
    if not has_built:
        complaints = [line for line in output.splitlines() if re.search(r"error|\.pyx:\d+", line, re.IGNORECASE)]
        return "\n".join(complaints[:6] or output.splitlines()[-6:])
    with zipfile.ZipFile(next(wheels.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    shutil.rmtree(wheels)
    return ""
