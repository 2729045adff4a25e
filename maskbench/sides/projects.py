"""Find the Python projects in a checkout, and read what their pyproject.toml says."""

import re
import tomllib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from packaging.utils import canonicalize_name

from maskbench.catalogue.roots import source_folders
from maskbench.text.errors import BadInput
from maskbench.text.files import read_text

_CALLS_SETUP = re.compile(rb"\b(setuptools|distutils|skbuild)\b")


class Project(NamedTuple):
    folder: Path
    name: str | None  # None if only building it can tell
    build_requirements: tuple[str, ...]
    # One that only lists its dependencies, as many applications do, may well be impossible to build.
    declares_a_build: bool
    is_needed: bool  # it is at the top, it holds a bench file, or the user has installed it


def read_pyproject(folder: Path) -> dict[str, Any]:
    """Return the tables of the folder's pyproject.toml, which are empty if it has none."""
    file = folder / "pyproject.toml"
    try:
        return tomllib.loads(read_text(file)) if file.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{file} is not valid TOML: {error}") from None


def projects_in(checkout: Path, needed_folders: Collection[Path], installed_names: Collection[str]) -> list[Project]:
    """Return the projects in the order to build them. One that needs another to build comes after it."""
    folders = dict.fromkeys([*(folder for folder, _ in source_folders(checkout)), *needed_folders])
    found = [project for folder in folders if (project := _project_at(folder))]
    found = [each._replace(is_needed=each.folder in needed_folders or each.name in installed_names) for each in found]
    names = {each.name for each in found}

    def needs_another(project: Project) -> bool:
        return any(name_in(requirement) in names for requirement in project.build_requirements)

    # A needed project is installed late, so that its files win over those of a copy or a template.
    return sorted(found, key=lambda project: (needs_another(project), project.is_needed))


def name_in(requirement: str) -> str:
    """Return the distribution that a requirement such as "numpy>=2" names, in its canonical spelling."""
    return canonicalize_name(re.split(r"[^\w.-]", requirement.strip())[0])


def _project_at(folder: Path) -> Project | None:
    with suppress(BadInput, AttributeError, TypeError):
        return _project_from(folder, read_pyproject(folder))
    return Project(folder, None, (), declares_a_build=True, is_needed=False)  # building it says what is wrong


def _project_from(folder: Path, settings: dict[str, Any]) -> Project | None:
    tools = settings.get("tool", {})
    if tools.get("uv", {}).get("package") is False or tools.get("poetry", {}).get("package-mode") is False:
        return None
    # A script that merely has this name must not be run.
    has_setup = (folder / "setup.py").is_file() and _CALLS_SETUP.search((folder / "setup.py").read_bytes()) is not None
    declares_a_build = has_setup or "build-system" in settings or "setuptools" in tools
    if not (declares_a_build or "project" in settings or (settings and (folder / "setup.cfg").is_file())):
        return None
    name = settings.get("project", {}).get("name") or tools.get("poetry", {}).get("name")
    requirements = tuple(settings.get("build-system", {}).get("requires", ()))
    return Project(folder, name and name_in(name), requirements, declares_a_build, is_needed=False)
