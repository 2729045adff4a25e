"""Rebuild the Cython files that were edited or are new, each on its own so that a broken one takes no other with it."""

import fcntl
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from maskbench.catalogue.packages import package_of
from maskbench.system.blame import place_text
from maskbench.system.checkout import BUILT_IN, IN_CHECKOUT, ROOT
from maskbench.system.tools import run_tool, scratch_folder
from maskbench.text.errors import BadInput

_INCLUDED = (".hpp", ".h", ".pxd", ".pxi")
_BUILDER = Path(__file__).with_name("extensions.py")


class BuildError(BadInput):
    """The message holds the compiler's output."""


def binary_of(source: Path) -> Path:
    return source.with_suffix(EXTENSION_SUFFIXES[0])


def _is_stale(source: Path) -> bool:
    text = source.read_bytes()
    shared = ROOT / "maskbench/contract/native"
    nearby = [*source.parent.iterdir(), *(source.parent.parent.iterdir() if b'"../' in text else [])]
    nearby += shared.glob("*.pxd") if b"native" in text else []
    nearby += shared.glob("*.hpp") if b".hpp" in text else []
    inputs = [source, _BUILDER, *(file for file in nearby if file.suffix in _INCLUDED)]
    return not binary_of(source).exists() or binary_of(source).stat().st_mtime < max(f.stat().st_mtime for f in inputs)


def refresh(problem_folder: Path, source: Path) -> None:
    is_installed = source.is_relative_to(BUILT_IN) and not IN_CHECKOUT
    if source.suffix != ".pyx" or is_installed or not _is_stale(source):
        return
    with source.open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_stale(source):
            return  # another process built it while this one waited
        print(f"building {place_text(source)}", file=sys.stderr)
        binary_of(source).unlink(missing_ok=True)  # a failed build must not leave the old code to be imported
        module = ".".join((package_of(problem_folder), *source.relative_to(problem_folder).with_suffix("").parts))
        command = [sys.executable, "-P", str(_BUILDER), str(source), module]
        with scratch_folder() as scratch:
            has_built, printed = run_tool(command, folder=scratch)
        if not has_built:
            output = printed.split("Traceback (most")[0].strip() or printed.strip().rpartition("\n")[2]
            raise BuildError(f"{place_text(source)} will not build:\n{output[-3000:]}")


def refresh_kernels(problem_folder: Path) -> None:
    for source in problem_folder.glob("*.pyx"):
        refresh(problem_folder, source)


def refresh_variant(path: Path) -> None:
    refresh_kernels(path.parent.parent)
    refresh(path.parent.parent, path)
