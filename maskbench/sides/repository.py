"""Ask git about the user's repository. Nothing here changes it."""

import os
import re
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from maskbench.system.tools import raise_if_out_of_room
from maskbench.text.errors import BadInput

MOST_COMMITS = 200
# git sets these for its hooks. They would lead a command that is run in a side back to the user's repository.
_GIT_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")
# No hook may run, and nothing may be left running.
_QUIETLY = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false")


def without_git_variables(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if name not in _GIT_VARIABLES}


def git(folder: Path, *args: str, stdin: str = "", **variables: str) -> str:
    """Run git in this folder and return its output. If it fails, BadInput gives its complaint."""
    command = ["git", "--no-optional-locks", *(word for setting in _QUIETLY for word in ("-c", setting)), *args]
    environment = without_git_variables(os.environ) | variables
    done = subprocess.run(command, cwd=folder, input=os.fsencode(stdin), capture_output=True, env=environment)
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip() or _ending(done.returncode)
        raise_if_out_of_room(complaint)
        raise BadInput("git: " + complaint.partition("\n")[0].removeprefix("fatal: "))
    return os.fsdecode(done.stdout).removesuffix("\n")


def _ending(status: int) -> str:
    return str(signal.strsignal(-status)) if status < 0 else f"it exited with status {status}"


def _git_in_any_folder(root: Path, *args: str) -> str:
    """Run a git command that lists files. A project that is in no repository is lent an empty one for that."""
    if (root / ".git").exists():
        return git(root, *args)
    with tempfile.TemporaryDirectory() as empty:
        git(root, "init", "--quiet", "--template=", empty)
        return git(root, f"--git-dir={empty}/.git", f"--work-tree={root}", *args)


def _names(root: Path, command: str, *args: str) -> list[str]:
    return [name for name in _git_in_any_folder(root, command, "-z", *args).split("\0") if name]


def top_folder(inside: Path) -> Path:
    """Return the top of the working tree that holds this folder."""
    return Path(git(inside, "rev-parse", "--show-toplevel")).resolve()


def git_path(root: Path, name: str) -> Path:
    """Return where git keeps one of its own files or folders."""
    return (root / git(root, "rev-parse", "--git-path", name)).resolve()


def head_of(root: Path) -> str | None:
    """Return the commit that is checked out, or None if there is none yet."""
    with suppress(BadInput):
        return git(root, "rev-parse", "--verify", "HEAD")
    return None


def has_commit(root: Path, commit: str) -> bool:
    with suppress(BadInput):
        return git(root, "cat-file", "-t", commit) == "commit"
    return False


def merge_base(root: Path, name: str) -> str:
    """Return the commit at which HEAD left the named one's line, as `git diff NAME...` does."""
    commit = commit_named(root, name)
    with suppress(BadInput):
        return git(root, "merge-base", commit, "HEAD")
    advice = " in this shallow clone. To fetch more: git fetch --unshallow origin" if _is_shallow(root) else ""
    raise BadInput(f"{name!r} and HEAD have no commit in common{advice}")


def _is_shallow(root: Path) -> bool:
    return git(root, "rev-parse", "--is-shallow-repository") == "true"


def commit_named(root: Path, name: str) -> str:
    with suppress(BadInput):
        return git(root, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    raise BadInput(f"{name!r} names no commit{_how_to_fetch(root, name)}")


def _how_to_fetch(root: Path, name: str) -> str:
    branch, steps = re.fullmatch(r"([^~^]*)(.*)", name, re.DOTALL).groups()  # type: ignore[union-attr]
    with suppress(BadInput):
        git(root, "rev-parse", "--verify", "--end-of-options", f"origin/{name}^{{commit}}")
        return f": did you mean origin/{name}?"
    if Path(name).is_dir():
        return f": for the bench files in that folder, use --only {shlex.quote(name)}"
    if not git(root, "rev-list", "--all", "--max-count=1"):
        return ": this repository has none yet, so commit the old version first"
    if not _is_shallow(root):
        return ""
    command = "git fetch --unshallow origin"  # the merge base needs the commits in between too
    if not (branch in ("HEAD", "@") or steps or re.fullmatch(r"[0-9a-f]{7,64}", branch)):
        local = f"refs/remotes/{branch}" if branch.startswith("origin/") else branch
        command += " " + shlex.quote(f"{branch.removeprefix('origin/')}:{local}")
    return f" in this shallow clone. To fetch it: {command}"


def commits_in(root: Path, asked: str | None) -> list[str]:
    """Return the commits of a range, oldest first. A single revision means that commit alone."""
    spec, listed = asked or "HEAD", ""
    alone = [] if re.search(r"\.\.|\^[!-]", spec) else ["--no-walk"]
    with suppress(BadInput):
        listed = git(root, "rev-list", "--first-parent", "--reverse", *alone, "--end-of-options", spec, "--")
    if not listed:
        advice = _how_to_fetch(root, spec.partition("..")[0]) or ": try a range such as HEAD~3..HEAD"
        raise BadInput(f"{spec!r} names no commits{advice}")
    commits = listed.split()
    with suppress(BadInput):  # or the first commit's own change could not be seen
        commits[:0] = [git(root, "rev-parse", "--verify", f"{commits[0]}^")] if ".." in spec else []
    if len(commits) > MOST_COMMITS:
        raise BadInput(f"{spec!r} holds {len(commits)} commits, and the limit is {MOST_COMMITS} at a time")
    return commits


def subjects_and_dates(root: Path, commits: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Return the subject and date of each commit that the repository has, oldest first."""
    wanted = set(commits)
    options = ("--ignore-missing", "--topo-order", "--reverse", "--format=%H %cs %s")
    lines = git(root, "log", *options, *wanted, "--").split("\n") if wanted else []
    fields = (line.split(" ", 2) for line in lines if line)
    return {commit: (subject, date) for commit, date, subject in fields if commit in wanted}


def messages_after(root: Path, base: str, last: str) -> str:
    """Return the messages of the commits that `last` holds and `base` does not."""
    return git(root, "log", "--no-show-signature", "--format=%B", f"{base}..{last}", "--")


def store_of(root: Path) -> Path:
    """Return a folder of ours that is no part of the working tree."""
    return (root / git(root, "rev-parse", "--git-common-dir") / "maskbench").resolve()


def changed_between(root: Path, before: str, after: str) -> list[str]:
    """Return the names of the files that differ between two commits."""
    return _names(root, "diff-tree", "-r", "--name-only", "--ignore-submodules=none", before, after)


def listed_files(root: Path) -> list[str]:
    """Return the names of the files on disk that git tracks or would track. A submodule is listed as its folder."""

    @cache
    def is_projects(name: str) -> bool:
        if (folder := root / name) == root:
            return True
        is_an_environment = (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
        # git still lists the files of a folder that has been replaced by a link.
        is_other = is_an_environment or folder.is_symlink() or folder.name == "__pycache__"
        return not is_other and is_projects(name.rpartition("/")[0])

    names = dict.fromkeys(
        name.rstrip("/") for name in _names(root, "ls-files", "--cached", "--others", "--exclude-standard")
    )
    return [name for name in names if os.path.lexists(f"{root}/{name}") and is_projects(name.rpartition("/")[0])]


def tracked_files(root: Path) -> list[str]:
    return _names(root, "ls-files", "--cached")


def is_nested_repository(path: Path) -> bool:
    return os.path.lexists(f"{path}/.git") and not path.is_symlink()


def working_files(root: Path) -> set[Path]:
    """Return the files that git tracks or would track, with those of submodules."""
    paths = [root / name for name in listed_files(root)]
    return {file for path in paths for file in (working_files(path) if is_nested_repository(path) else [path])}


def outside_sparse_checkout(root: Path) -> list[str]:
    """Return the names of the tracked files that are not on disk only because the checkout is sparse."""
    tagged = _names(root, "ls-files", "-t")
    return [entry[2:] for entry in tagged if entry.startswith("S ") and not os.path.lexists(root / entry[2:])]


def ignored_among(root: Path, paths: Iterable[Path]) -> list[Path]:
    ignored = []
    for path in paths:
        with suppress(BadInput):  # git fails if it does not ignore the path
            _git_in_any_folder(root, "check-ignore", "--quiet", "--", str(path))
            ignored.append(path)
    return ignored
