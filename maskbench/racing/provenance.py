"""Where a run was made: the machine, the libraries and the commit. Nothing here names a host, a user or a path."""

import os
import platform
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata

import psutil

from maskbench import __version__
from maskbench.results import RESULTS_VERSION, Machine, Results, Settings
from maskbench.system.checkout import IN_CHECKOUT, ROOT
from maskbench.system.platforms import processor_name


def git(*args: str) -> str | None:
    """Return what git prints in maskbench's own checkout, or None if there is none or it fails."""
    if IN_CHECKOUT and (ROOT / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            done = subprocess.run(["git", *args], cwd=ROOT, capture_output=True, check=True)
            return done.stdout.decode(errors="replace").strip()
    return None


def is_dirty() -> bool | None:
    """Return whether anything but a report differs from the commit."""
    changes = git("status", "--porcelain", "--", ".", ":!reports")
    return None if changes is None else bool(changes)


def new_results(settings: Settings, optional_packages: set[str]) -> Results:
    """Return results that hold no problem yet, and say where and when they are being made."""
    libraries = {"maskbench": __version__, "python": platform.python_version()}
    for name in ("numpy", "numba", "cython", *sorted(optional_packages)):
        with suppress(metadata.PackageNotFoundError):
            libraries[name] = metadata.version(name)
    system = f"{platform.system()} {platform.machine()}"
    return Results(
        version=RESULTS_VERSION,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        settings=settings,
        machine=Machine(processor_name(), os.cpu_count() or 1, psutil.virtual_memory().total, system),
        libraries=libraries,
        commit=git("rev-parse", "HEAD"),
        dirty=is_dirty(),
    )
