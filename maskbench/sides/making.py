"""Make a side: check it out, build its wheels, and install them in an environment of its own."""

import shutil
import tempfile
import venv
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from maskbench.sides import checkouts, ignored, linking, wheels
from maskbench.sides.projects import Project, projects_in
from maskbench.sides.side import FailedBuild, Side
from maskbench.system.checkout import is_checkout
from maskbench.system.tools import raise_if_out_of_room, scratch_folder, several_at_once


class SideMaker:
    """Makes the sides of one run, which share nothing but the tools that build them."""

    def __init__(self, root: Path, bench_files: Sequence[Path], copied: list[Path], scratch: Path) -> None:
        self._root, self._bench_files, self._copied, self._scratch = root, tuple(bench_files), copied, scratch
        self._tools = wheels.BuildTools(scratch / "tools")
        self._distributions = linking.installed_distributions()
        # A project may have been renamed, so a side hides every name that any side has had.
        self._own_names: set[str] = set()
        self._count = 0

    def make(self, commit: str | None) -> Side:
        """Make a commit's side. None stands for the working tree."""
        self.install(sides := self.check_out(commit))
        return sides[0]

    def check_out(self, *commits: str | None) -> list[Side]:
        """Take the first step for several sides at once. Nothing can run in them until they are installed."""
        sides = [self._new_side(commit) for commit in commits]
        several_at_once(self._write_files, sides)
        return sides

    def install(self, sides: list[Side]) -> None:
        """Build the sides' projects at once, and link the user's other packages."""
        projects = {side: self._projects_of(side) for side in sides}
        # The library that calls the backends makes temporary folders, which an interrupt would leave behind.
        usual_folder, tempfile.tempdir = tempfile.tempdir, str(self._scratch)
        try:
            with warnings.catch_warnings(action="ignore"):  # it also repeats the backends' warnings as its own
                several_at_once(lambda side: self._build(side, projects[side]), sides)
        finally:
            tempfile.tempdir = usual_folder
        for side in sides:
            ignored.copy_into_packages(side, self._copied)
            linking.link_packages(side, self._distributions, self._own_names)
            linking.link_shared_files(side, self._distributions, self._own_names)

    def _new_side(self, commit: str | None) -> Side:
        self._count += 1  # the paths are of one length, since even that can change a time
        return Side(self._scratch / f"{self._count:03}", self._root, commit, self._bench_files)

    def _write_files(self, side: Side) -> None:
        if side.commit:
            checkouts.check_out_commit(self._root, side.commit, side.checkout)
        else:
            checkouts.copy_working_tree(self._root, side.checkout)
            for file in filter(Path.is_file, self._bench_files):  # git may ignore one that was asked for by name
                checkouts.copy_file(file, side.place_of(file))
        checkouts.redirect_links(side.checkout, self._root)
        ignored.copy_into_checkout(side, self._copied)
        for name in ("home/.cache", "tmp", "installed"):
            (side.folder / name).mkdir(parents=True)
        venv.create(side.venv, symlinks=True)

    def _projects_of(self, side: Side) -> list[Project]:
        if is_checkout(self._root):  # the workers must run this maskbench, and its variants are built one by one
            return []
        needed = {side.checkout}
        for file in map(side.place_of, self._bench_files):
            needed.update(folder for folder in (file, *file.parents) if folder.is_relative_to(side.checkout))
        for each in self._distributions:
            source = Path(side.moved(str(each.source)))
            if source.is_relative_to(side.checkout):
                needed.add(source)
                self._own_names.add(each.name)
        projects = projects_in(side.checkout, sorted(needed), {each.name for each in self._distributions})
        self._own_names.update(project.name for project in projects if project.name)
        return projects

    def _build(self, side: Side, projects: list[Project]) -> None:
        if not projects:
            return
        linking.link_packages(side, self._distributions, set(self._own_names))
        built: set[str] = set()
        for project in projects:
            try:
                built.add(wheels.install_wheel(wheels.build_wheel(project, side, self._tools, built), side))
            except wheels.BuildFailed as error:
                folder = self._root / project.folder.relative_to(side.checkout)
                output = side.with_repository_paths(str(error))
                side.failed_builds[folder] = FailedBuild(output, project.declares_a_build, project.is_needed)
        self._own_names |= built
        wheels.link_built_files_into_checkout(side)
        wheels.compile_installed(side)


@contextmanager
def side_maker(root: Path, bench_files: Sequence[Path], copy: Sequence[Path]) -> Iterator[SideMaker]:
    """Yield a maker whose sides last as long as the context. `copy` names the ignored files that they get."""
    copied = ignored.files_to_copy(root, copy)
    with scratch_folder() as scratch:
        try:
            yield SideMaker(root, bench_files, copied, scratch.resolve())
        except OSError as error:  # which names the file that was being copied, and not the disk
            raise_if_out_of_room(str(error))
            raise
        # Deleting a large checkout takes seconds, so the sides go at once.
        several_at_once(partial(shutil.rmtree, ignore_errors=True), scratch.iterdir())
