"""What git says has changed since a commit, and that commit's files."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from maskbench.text.errors import BadInput

MOST_COMMITS = 200


def _git(root: Path, *args: str, **variables: str) -> str:
    done = subprocess.run(["git", *args], cwd=root, capture_output=True, env={**os.environ, **variables})
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise BadInput(f"git: {complaint.removeprefix('fatal: ')}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def _paths(root: Path, *args: str, **variables: str) -> set[Path]:
    return {root / name for name in _git(root, args[0], "-z", *args[1:], **variables).split("\0") if name}


def top_folder() -> Path:
    return Path(_git(Path.cwd(), "rev-parse", "--show-toplevel")).resolve()


def commit_named(root: Path, name: str) -> str:
    with suppress(BadInput):
        return _git(root, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    raise BadInput(f"{name!r} names no commit{_how_to_fetch(root, name)}")


def _how_to_fetch(root: Path, name: str) -> str:
    branch, steps = re.fullmatch(r"([^~^]*)(.*)", name, re.DOTALL).groups()  # type: ignore[union-attr]
    with suppress(BadInput):
        _git(root, "rev-parse", "--verify", "--end-of-options", f"origin/{name}^{{commit}}")
        return f": did you mean origin/{name}?"
    if not _git(root, "rev-list", "--all", "--max-count=1"):
        return ": this repository has none yet, so commit the old version first"
    if _git(root, "rev-parse", "--is-shallow-repository") != "true":
        return ""
    if branch in ("HEAD", "@") or steps:
        command = "git fetch --unshallow origin"
    elif re.fullmatch(r"[0-9a-f]{7,40}", branch):
        command = f"git fetch --depth=1 origin {branch}" if len(branch) == 40 else "git fetch --unshallow origin"
    else:
        local = f"refs/remotes/{branch}" if branch.startswith("origin/") else branch
        command = f"git fetch --depth=1 origin {shlex.quote(branch.removeprefix('origin/') + ':' + local)}"
    return f" in this shallow clone. To fetch it: {command}"


def commits_in(root: Path, asked: str | None) -> list[str]:
    """Oldest first. A single revision means that commit alone."""
    spec, listed = asked or "HEAD", ""
    alone = [] if re.search(r"\.\.|\^[!-]", spec) else ["--no-walk"]
    with suppress(BadInput):
        listed = _git(root, "rev-list", "--first-parent", "--reverse", *alone, "--end-of-options", spec, "--")
    if not listed:
        advice = _how_to_fetch(root, spec.partition("..")[0]) or ": try a range such as HEAD~3..HEAD"
        raise BadInput(f"{spec!r} names no commits{advice}")
    commits = listed.split()
    with suppress(BadInput):  # or the first commit's own change could not be seen
        commits[:0] = [_git(root, "rev-parse", "--verify", f"{commits[0]}^")] if ".." in spec else []
    if len(commits) > MOST_COMMITS:
        raise BadInput(f"{spec!r} holds {len(commits)} commits, and the limit is {MOST_COMMITS} at a time")
    return commits


def subjects_and_dates(root: Path, commits: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Oldest first, of those that the repository has."""
    wanted = set(commits)
    options = ("--ignore-missing", "--topo-order", "--reverse", "--format=%H %cs %s")
    lines = _git(root, "log", *options, *wanted, "--").split("\n") if wanted else []
    return {line[:40]: (line[52:], line[41:51]) for line in lines if line[:40] in wanted}


def store_of(root: Path) -> Path:
    """A folder of ours that is no part of the working tree."""
    return (root / _git(root, "rev-parse", "--git-common-dir") / "maskbench").resolve()


def changed_files(root: Path, commit: str) -> set[Path]:
    """Edited, added or deleted, whether staged or not, and those that git does not track yet."""
    with tempfile.TemporaryDirectory() as scratch:  # git would refresh the index that it compares by
        with suppress(FileNotFoundError):
            shutil.copy2(root / _git(root, "rev-parse", "--git-path", "index"), f"{scratch}/index")
        edited = _paths(root, "diff", "--name-only", "--no-renames", commit, "--", GIT_INDEX_FILE=f"{scratch}/index")
    return edited | _not_installed(_paths(root, "ls-files", "--others", "--exclude-standard"))


def working_files(root: Path) -> set[Path]:
    """Those that git tracks or would, and that are there. A submodule is listed as its folder."""
    listed = _not_installed(_paths(root, "ls-files", "--cached", "--others", "--exclude-standard"))
    return {path for path in listed if os.path.lexists(path)}


def _not_installed(paths: set[Path]) -> set[Path]:
    return {path for path in paths if "site-packages" not in path.parts and "__pycache__" not in path.parts}


def ignored_paths(root: Path) -> set[Path]:
    return _paths(root, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory")


def write_out(root: Path, commit: str, folder: Path) -> None:
    """With its submodules. It goes through an index of its own, so that the repository is left as it is."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        whole = ("-c", "core.sparseCheckout=false")
        _git(root, *whole, "read-tree", commit, GIT_INDEX_FILE=f"{scratch}/index")
        _git(root, *whole, "checkout-index", "--all", f"--prefix={folder}/", GIT_INDEX_FILE=f"{scratch}/index")
    for entry in _git(root, "ls-tree", "-r", "-z", commit).split("\0"):
        if (found := re.fullmatch(r"160000 commit (\w+)\t(.*)", entry)) and (root / found[2] / ".git").exists():
            write_out(root / found[2], found[1], folder / found[2])
