"""Give a side's virtual environment links to all that the user has installed, but for the project itself."""

import csv
import json
import os
import shutil
import sys
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from maskbench.sides.projects import name_in
from maskbench.sides.side import Side, site_folders
from maskbench.worker import audit

_METADATA_SUFFIXES = (".dist-info", ".egg-info", ".egg-link", ".egg")
# Python runs this as it starts, in every process of the side, before any other .pth file.
_START_UP = """\
import os, site, sys

place = sys.path.index({site_packages!r})
libraries = sys.path[place:]
del sys.path[place:]
site.addsitedir({installed!r})
sys.path += [entry for entry in {first!r} if entry not in sys.path]
sys.path += libraries
for folder in {other_sites!r}:
    site.addsitedir(folder)
sys.path += [entry for entry in {last!r} if entry not in sys.path]
if {audit_variable!r} in os.environ:
    import runpy

    runpy.run_path({audit_file!r}, run_name="__main__")
"""


class Distribution(NamedTuple):
    """One that is installed in the user's environment."""

    name: str
    metadata: Path
    files: list[str]  # from its RECORD, relative to the folder that holds its metadata
    source: Path | None  # the local folder that it was installed from


def import_path() -> list[Path]:
    """Return the entries of the user's import path that exist."""
    return list(dict.fromkeys(Path(entry).resolve() for entry in sys.path if Path(entry).exists()))


def installed_distributions() -> list[Distribution]:
    folders = (folder for folder in import_path() if folder.is_dir())
    found = (entry for folder in folders for entry in folder.iterdir() if entry.suffix in _METADATA_SUFFIXES)
    return [
        Distribution(name_in(each.stem.partition("-")[0]), each, _files_of(each), _source_of(each)) for each in found
    ]


def _files_of(metadata: Path) -> list[str]:
    with suppress(OSError):  # a system's own packages often have no RECORD
        return [row[0] for row in csv.reader(os.fsdecode((metadata / "RECORD").read_bytes()).splitlines()) if row]
    return []


def _source_of(metadata: Path) -> Path | None:
    with suppress(OSError, ValueError, KeyError):
        origin = json.loads((metadata / "direct_url.json").read_bytes())
        if (url := urlsplit(origin["url"])).scheme == "file" and "archive_info" not in origin:
            return Path(url2pathname(url.path), origin.get("subdirectory", "")).resolve()
    return None


def link_packages(side: Side, distributions: list[Distribution], hidden_names: Collection[str]) -> None:
    """Write the side's site-packages afresh. Its wheels come first on its path, then its checkout, then the user's."""
    hidden = [each for each in distributions if each.name in hidden_names]
    mirrors = _mirror_places(side, hidden)
    for mirror in {side.site_packages, *mirrors.values()}:
        shutil.rmtree(mirror, ignore_errors=True)
        mirror.mkdir(parents=True)
    for folder, mirror in mirrors.items():
        left_out = _top_names([each for each in hidden if each.metadata.parent == folder])
        for entry in folder.iterdir():
            if entry.name in left_out or entry.name == "__pycache__":
                continue
            if entry.suffix == ".pth" and entry.is_file():
                (mirror / entry.name).write_bytes(os.fsencode(_redirected_pth(entry, side, mirrors)))
            else:
                (mirror / entry.name).symlink_to(entry)
    _write_start_up(side, mirrors)


def link_shared_files(side: Side, distributions: list[Distribution], hidden_names: Collection[str]) -> None:
    """Link other distributions' files that lie in the project's own packages, as plug-ins do, or outside site-packages.

    Nothing may be installed after this, since it could write through these links.
    """
    hidden = [each for each in distributions if each.name in hidden_names]
    shared = (_top_names(hidden) | {entry.name for entry in side.installed.iterdir()}) - {"__pycache__"}
    for each in distributions:
        for name in [] if each.name in hidden_names else each.files:
            top = name.partition("/")[0]
            if top == "..":
                source = Path(os.path.normpath(each.metadata.parent / name))
                if source.is_relative_to(prefix := Path(sys.prefix).resolve()) and source.parent.name != "bin":
                    _link_if_absent(side.venv / source.relative_to(prefix), source)
            elif top in shared:
                _link_if_absent(side.installed / name, each.metadata.parent / name)


def _link_if_absent(link: Path, target: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(target)


def _top_names(distributions: list[Distribution]) -> set[str]:
    return {name.partition("/")[0] for each in distributions for name in (each.metadata.name, *each.files)}


def _mirror_places(side: Side, hidden: list[Distribution]) -> dict[Path, Path]:
    """Map each of the user's folders of packages to the folder of links that stands for it."""
    holders = {*site_folders(), *(each.metadata.parent for each in hidden)}
    folders = [
        folder
        for folder in import_path()
        if (folder in holders or any(folder.glob("*.pth"))) and side.moved(str(folder)) == str(folder)
    ]
    mirrors = {folder: side.venv / f"other-{number}/site-packages" for number, folder in enumerate(folders)}
    if (main := Path(sysconfig.get_path("purelib")).resolve()) in mirrors:
        mirrors[main] = side.site_packages
    return mirrors


def _in_side(path: Path, side: Side, mirrors: dict[Path, Path]) -> str:
    return str(mirrors.get(path) or side.moved(str(path)))


def _redirected_pth(file: Path, side: Side, mirrors: dict[Path, Path]) -> str:
    """Return the text of a .pth file, with the user's folders replaced by the side's."""

    def redirected_lines() -> Iterator[str]:
        for line in os.fsdecode(file.read_bytes()).splitlines():
            if line.startswith(("import ", "import\t")):
                for folder, mirror in mirrors.items():
                    line = line.replace(str(folder), str(mirror))
                yield line.replace(f"{side.working}/", f"{side.checkout}/")
            elif line.strip() and not line.startswith("#"):
                yield _in_side((file.parent / line.rstrip()).resolve(), side, mirrors)

    return "".join(f"{line}\n" for line in redirected_lines())


def _write_start_up(side: Side, mirrors: dict[Path, Path]) -> None:
    entries = import_path()
    standard_library = entries.index(Path(os.__file__).resolve().parent)
    before, after = entries[:standard_library], entries[standard_library + 1 :]
    sites = [mirrors[folder] for folder in after if folder in site_folders() and folder in mirrors]
    text = _START_UP.format(
        site_packages=str(side.site_packages),
        installed=str(side.installed),
        first=[*map(str, side.roots), *(_in_side(entry, side, mirrors) for entry in before)],
        other_sites=[str(folder) for folder in sites if folder != side.site_packages],
        last=[_in_side(entry, side, mirrors) for entry in after],
        audit_variable=audit.VARIABLE,
        audit_file=audit.__file__,
    )
    for name, content in (("_maskbench_side.py", text), ("0_maskbench_side.pth", "import _maskbench_side\n")):
        (side.site_packages / name).unlink(missing_ok=True)  # it is a link, if maskbench itself runs in a side
        (side.site_packages / name).write_text(content, "utf-8")
