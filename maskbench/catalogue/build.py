"""In a checkout, rebuild the Cython files that were edited or are new."""

import fcntl
import os
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from maskbench.catalogue.checkout import IN_CHECKOUT, ROOT
from maskbench.text.errors import BadInput


class BuildError(BadInput):
    """The message holds the compiler's output."""


def _binary(source: Path) -> Path:
    return source.with_suffix(EXTENSION_SUFFIXES[0])


def _is_stale(source: Path) -> bool:
    inputs = [source, *(ROOT / "maskbench/contract/native").glob("*.[hp][px][pd]"), *source.parent.glob("*.hpp")]
    return not _binary(source).exists() or _binary(source).stat().st_mtime < max(f.stat().st_mtime for f in inputs)


def refresh(source: Path) -> None:
    if not (IN_CHECKOUT and source.suffix == ".pyx" and source.is_relative_to(ROOT) and _is_stale(source)):
        return
    (ROOT / "build").mkdir(exist_ok=True)
    with (ROOT / "build/lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_stale(source):
            return  # another process built it while this one waited
        relative = source.relative_to(ROOT)
        print(f"building {relative}", file=sys.stderr)
        _binary(source).unlink(missing_ok=True)  # a failed build must not leave the old code to be imported
        done = subprocess.run(
            [sys.executable, "setup.py", "-q", "build_ext", "--inplace", "--force"],
            cwd=ROOT,
            env={**os.environ, "MASKBENCH_BUILD_ONLY": str(relative)},
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode:
            raise BuildError(f"{relative} will not build:\n{done.stderr.split('Traceback (most')[0].strip()[-3000:]}")
        _binary(source).touch()  # the copy into place drops the fraction of a second


def refresh_kernels(problem_folder: Path) -> None:
    for source in problem_folder.glob("*.pyx"):
        refresh(source)


def refresh_variant(path: Path) -> None:
    refresh_kernels(path.parent.parent)
    refresh(path)
