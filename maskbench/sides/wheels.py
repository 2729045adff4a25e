"""Build a project's wheel with its own build backend, and install it in a side."""

import os
import re
import sys
import sysconfig
import threading
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import installer
from installer.destinations import SchemeDictionaryDestination
from installer.sources import WheelFile

import build
from maskbench.sides.projects import Project, name_in
from maskbench.sides.side import Side
from maskbench.system.tools import run_tool

_MOST_SECONDS = 3600  # for one step of a build; SciPy takes about half of that on two cores
_LINES_SHOWN = 8
_COMPLAINT = re.compile(r"error|\.pyx:\d+", re.IGNORECASE)


class BuildFailed(Exception):
    """The message holds the lines of the build's output that say why."""


class BuildTools:
    """Environments with the build requirements that the user has not installed. Every side of a run shares them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pythons: dict[frozenset[str], Path] = {}  # by the requirements in pyproject.toml
        self._installed: set[tuple[Path, str]] = set()
        self._lock = threading.Lock()  # both sides are built at once

    def python_with(self, declared: set[str], further: set[str]) -> Path:
        """Return an interpreter that has the declared requirements, and those that the backend then asked for."""
        variables = {"PYTHONPATH": ""}
        with self._lock:
            self._folder.mkdir(exist_ok=True)
            if (python := self._pythons.get(frozenset(declared))) is None:
                venv = self._folder / str(len(self._pythons))
                command = [sys.executable, "-P", "-m", "virtualenv", "--no-periodic-update", "--clear", str(venv)]
                _run(command, self._folder, variables)
                python = self._pythons[frozenset(declared)] = venv / "bin/python"
            if wanted := sorted(each for each in declared | further if (python, each) not in self._installed):
                command = [str(python), "-m", "pip", "install", "--disable-pip-version-check", "--", *wanted]
                _run(command, self._folder, variables)
                self._installed |= {(python, each) for each in wanted}
        return python


def build_wheel(project: Project, side: Side, tools: BuildTools, own_names: Collection[str]) -> Path:
    """Build with the user's own tools if they meet the requirements, and otherwise with ones that pip fetches.

    A requirement that is one of `own_names` is another project of the repository, and is installed in the side already.
    """

    def outside(requirements: set[str]) -> set[str]:
        return {each for each in requirements if name_in(each) not in own_names}

    def are_installed(requirements: set[str]) -> bool:
        return not any(any(build.check_dependency(each)) for each in requirements)

    try:
        builder = _builder(project, side, side.python)
        declared = outside(builder.build_system_requires)
        if not (are_installed(declared) and are_installed(outside(builder.get_requires_for_build("wheel")))):
            builder = _builder(project, side, tools.python_with(declared, set()))
            tools.python_with(declared, outside(builder.get_requires_for_build("wheel")))
        return Path(builder.build("wheel", side.folder / "wheels"))
    except build.BuildBackendException as error:
        if isinstance(error.exception, OSError):  # such as a full disk, which is no fault of the project's
            raise error.exception from None
        raise BuildFailed(error.exception if isinstance(error.exception, BuildFailed) else error) from None
    except (build.BuildException, ValueError) as error:  # its pyproject.toml, or a requirement there, cannot be read
        raise BuildFailed(error) from None


def install_wheel(wheel: Path, side: Side) -> str:
    """Install the wheel, and return the name of its distribution."""
    libraries = dict.fromkeys(("purelib", "platlib"), str(side.installed))
    others = {"scripts": str(side.venv / "bin"), "headers": str(side.venv / "include"), "data": str(side.venv)}
    destination = SchemeDictionaryDestination(libraries | others, str(side.python), "posix", overwrite_existing=True)
    with WheelFile.open(wheel) as source:
        installer.install(source, destination, {})
        name = name_in(source.distribution)
    wheel.unlink()
    return name


def link_built_files_into_checkout(side: Side) -> None:
    """Give each package's source the files that its build made, as a build in place would.

    pytest puts the checkout first on the path, where a package without its extension may fall back on plain Python.
    """
    for package in side.installed.iterdir():
        for root in (root for root in side.roots if (root / package.name).is_dir()):
            for file in (file for file in package.rglob("*") if file.is_file() and file.suffix != ".pyc"):
                if not os.path.lexists(place := root / file.relative_to(side.installed)):
                    place.parent.mkdir(parents=True, exist_ok=True)
                    place.symlink_to(file)


def compile_installed(side: Side) -> None:
    """Write the bytecode that pip would. Code that runs in a side writes none, which could reach the user's files."""
    run_tool([sys.executable, "-I", "-S", "-m", "compileall", "-qq", side.installed], _MOST_SECONDS, side.folder)


def _builder(project: Project, side: Side, python: Path) -> build.ProjectBuilder:
    """Make a builder that keeps the user's home, for its toolchains and settings, but writes into the side."""
    variables = side.build_variables()
    variables["PATH"] = os.pathsep.join([str(python.parent), variables.get("PATH", ""), sysconfig.get_path("scripts")])
    variables["CPPFLAGS"] = f"{variables.get('CPPFLAGS', '')} -g1"  # line tables, which change none of the code
    if python != side.python:
        variables["PYTHONPATH"] = str(side.installed)

    def run_hook(cmd: Sequence[str], cwd: str | None = None, extra_environ: Mapping[str, str] | None = None) -> None:
        _run(cmd, project.folder, {**variables, **(extra_environ or {})}, inherits=False)

    return build.ProjectBuilder(project.folder, str(python), run_hook)


def _run(command: Sequence[str], folder: Path, variables: Mapping[str, str], inherits: bool = True) -> None:
    has_succeeded, output = run_tool(command, _MOST_SECONDS, folder, variables, inherits)
    if not has_succeeded:
        lines = output.strip().splitlines()
        complaints = [line for line in lines if _COMPLAINT.search(line) and not line.startswith("    ")]
        raise BuildFailed("\n".join(complaints[:_LINES_SHOWN] or lines[-_LINES_SHOWN:]))
