"""The folders of one side, and the environment that its code runs in."""

import os
import re
import site
import sys
import sysconfig
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from maskbench.catalogue.roots import import_roots
from maskbench.sides.repository import without_git_variables
from maskbench.system.checkout import ROOT
from maskbench.system.environment import Environment
from maskbench.worker import audit, bytecode

# Each of these would lead a side to the user's own folders, or to the other side's.
_DROPPED_VARIABLES = ("PYTHONPATH", "PYTHONHOME", "OLDPWD")
_FOLDERS_IN_HOME = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")


class FailedBuild(NamedTuple):
    output: str
    declares_a_build: bool
    is_needed: bool

    @property
    def is_fatal(self) -> bool:
        """Return whether nothing can run without it. Otherwise the project's source is imported as it is."""
        return self.declares_a_build and self.is_needed


def site_folders() -> list[Path]:
    """Return the folders that the user's packages are installed in."""
    users_own = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [Path(folder).resolve() for folder in (*users_own, *site.getsitepackages())]


@dataclass(eq=False)
class Side:
    folder: Path
    working: Path  # the top of the user's working tree
    commit: str | None  # None for the working tree's side
    bench_files: tuple[Path, ...]  # in the working tree
    failed_builds: dict[Path, FailedBuild] = field(default_factory=dict)  # by the project's folder in the working tree

    @property
    def checkout(self) -> Path:
        return self.folder / "checkout"

    @property
    def installed(self) -> Path:
        """Return where the wheels go. It is not named site-packages, so that tracebacks and profiles look inside it."""
        return self.folder / "installed"

    @property
    def venv(self) -> Path:
        return self.folder / "venv"

    @property
    def python(self) -> Path:
        return self.venv / "bin/python"

    @property
    def site_packages(self) -> Path:
        return Path(sysconfig.get_path("purelib", "venv", {"base": str(self.venv)}))

    @property
    def audit_log(self) -> Path:
        return self.folder / "opened"

    @property
    def build_failure(self) -> str:
        """Return why nothing can run here, or nothing if its projects were built."""
        return next((failure.output for failure in self.failed_builds.values() if failure.is_fatal), "")

    @cached_property
    def roots(self) -> tuple[Path, ...]:
        """Return the folders that code which is in no wheel is imported from."""
        return import_roots(self.checkout, self.place_of(next(iter(self.bench_files), self.working)))

    @cached_property
    def environment_folders(self) -> list[Path]:
        """Return the folders in the working tree that hold Python, its packages or maskbench, and not the project."""
        known = (Path(sys.prefix), Path(sys.base_prefix), *site_folders(), ROOT / "maskbench", self.folder.parent)
        return [folder for each in known if self.working in (folder := each.resolve()).parents]

    def place_of(self, path: Path) -> Path:
        """Return where a path of the working tree lies in this side's checkout."""
        return self.checkout / path.relative_to(self.working)

    def moved(self, text: str) -> str:
        """Return the same place in this side for an absolute path into the working tree. Other text is unchanged."""
        if not text.startswith("/"):
            return text
        path = Path(os.path.realpath(text))
        is_projects = path.is_relative_to(self.working) and not any(map(path.is_relative_to, self.environment_folders))
        return str(self.place_of(path)) if is_projects else text

    def sources_of(self, installed_name: str) -> list[Path]:
        """Return the paths from the top of the repository that an installed file may have come from."""
        return [(root / installed_name).relative_to(self.checkout) for root in self.roots]

    def with_repository_paths(self, text: str) -> str:
        """Return the text with each of this side's files named by its path in the repository."""

        def source_in(found: re.Match[str]) -> str:
            there = (source for source in self.sources_of(found[1]) if os.path.lexists(self.checkout / source))
            return str(next(there, found[1]))

        text = re.sub(re.escape(f"{self.installed}/") + r"""([^\s"',:)]+)""", source_in, text)
        return text.replace(f"{self.checkout}/", "").replace(str(self.folder), "(its temporary copy)")

    def build_variables(self) -> dict[str, str]:
        """Return the user's variables, with each path into the working tree moved to this side."""
        variables = {
            name: os.pathsep.join(map(self.moved, value.split(os.pathsep)))
            for name, value in without_git_variables(os.environ).items()
            if name not in _DROPPED_VARIABLES
        }
        return variables | {
            "HOME": str(Path.home()),
            "PATH": os.pathsep.join([str(self.python.parent), variables.get("PATH", os.defpath)]),
            "VIRTUAL_ENV": str(self.venv),
            "TMPDIR": str(self.folder / "tmp"),
            "CARGO_TARGET_DIR": str(self.folder / "target"),  # the user's settings may name one for all their builds
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    @cached_property
    def environment(self) -> Environment:
        """Return how its code is run: in its checkout, with a home and caches of its own."""
        here = Path(self.moved(str(Path.cwd())))
        here = here if here.is_relative_to(self.checkout) and here.is_dir() else self.checkout
        variables = {name: value for name, value in self.build_variables().items() if name not in _FOLDERS_IN_HOME}
        variables |= {"HOME": str(self.folder / "home"), "XDG_CACHE_HOME": str(self.folder / "home/.cache")}
        variables["PWD"] = str(here)
        variables[bytecode.FOLDERS_VARIABLE] = os.pathsep.join([str(self.installed), str(self.checkout)])
        auditing = audit.variables(self.audit_log, self.folder, self.working, self.environment_folders)
        return Environment(self.python, here, variables, auditing, self.with_repository_paths)
