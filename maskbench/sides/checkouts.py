"""Write a commit, or the working tree, to a folder as a git repository of its own. The user's is only read."""

import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from maskbench.sides import repository
from maskbench.sides.repository import git
from maskbench.text.errors import BadInput

_SUBMODULE = re.compile(r"160000 commit (\w+)\t(.*)")
_COMMITTER = ("-c", "user.name=maskbench", "-c", "user.email=maskbench@example.org", "-c", "commit.gpgSign=false")


def check_out_commit(source: Path, commit: str, folder: Path) -> None:
    """Write the commit's files and those of its submodules, through the filters that the user's git applies."""
    _share_history(source, commit, folder)
    _git_into(source, folder, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit)
    for entry in git(source, "ls-tree", "-r", "-z", commit).split("\0"):
        if (found := _SUBMODULE.fullmatch(entry)) and (store := _submodule_store(source, commit, found[2])):
            if not repository.has_commit(store, found[1]):
                advice = f"run `git fetch origin {found[1]}` in it"
                raise BadInput(f"the submodule {found[2]} lacks the commit that {commit[:7]} needs: {advice}")
            check_out_commit(store, found[1], folder / found[2])


def copy_working_tree(source: Path, folder: Path) -> None:
    """Copy the files that git tracks or would track, as they are on disk, and commit them in the copy.

    The commit is for build tools that ask git which files belong to the project.
    """
    files = repository.listed_files(source)
    head = repository.head_of(source)
    if head is None:
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "--quiet", "--template=")
    else:
        _share_history(source, head, folder)
        _git_into(source, folder, "read-tree", head)
        if absent := repository.outside_sparse_checkout(source):
            _git_into(source, folder, "checkout-index", "-z", "--stdin", stdin="\0".join(absent))
    for name in files:
        if repository.is_nested_repository(source / name):
            copy_working_tree(source / name, folder / name)
        else:
            copy_file(source / name, folder / name)
    with suppress(BadInput):  # git fails if there is nothing to commit
        git(folder, "-c", "core.compression=0", "add", "--all", "--force")
        git(folder, *_COMMITTER, "commit", "--quiet", "--message", "The working tree")


def copy_file(source: Path, target: Path) -> None:
    """Copy a file with its times, or a link as a link. Anything else, such as a socket, is left out."""
    if source.is_symlink() or source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        shutil.copy2(source, target, follow_symlinks=False)


def make_way_for(target: Path, checkout: Path) -> None:
    """Remove any link above the target that leaves the checkout, so that nothing is written through it."""
    for folder in reversed(target.parents):
        is_inside = folder.is_relative_to(checkout)
        if is_inside and folder.is_symlink() and not (folder.exists() and folder.resolve().is_relative_to(checkout)):
            folder.unlink()


def redirect_links(folder: Path, working: Path) -> None:
    """Make each link that leads into the working tree lead to the same place in this checkout."""
    for link in _links_below(folder):
        target = Path(os.path.realpath(link))
        if target.is_relative_to(working) and not target.is_relative_to(folder):
            link.unlink()
            link.symlink_to(folder / target.relative_to(working))


def _links_below(folder: Path) -> Iterable[Path]:
    for entry in list(os.scandir(folder)):
        if entry.is_symlink():
            yield Path(entry.path)
        elif entry.is_dir() and entry.name != ".git":
            yield from _links_below(Path(entry.path))


def _share_history(source: Path, commit: str, folder: Path) -> None:
    """Make a repository that borrows the source's objects and has its tags, so that versioning from git works.

    `git clone --shared` does this too, but it shares nothing with a shallow source, such as CI often has.
    """
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "--quiet", "--template=", f"--object-format={git(source, 'rev-parse', '--show-object-format')}")
    store = folder / ".git"
    (store / "objects/info/alternates").write_bytes(bytes(repository.git_path(source, "objects")) + b"\n")
    if (shallow := repository.git_path(source, "shallow")).exists():
        shutil.copy(shallow, store)
    tags = git(source, "for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags").splitlines()
    git(folder, "update-ref", "--stdin", stdin="".join(f"{line}\n" for line in (*tags, f"update HEAD {commit}")))


def _git_into(source: Path, folder: Path, *args: str, stdin: str = "") -> None:
    """Run git with the source's objects and settings, but with this folder's files and index."""
    whole = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "index.sparse=false")
    places = (f"--git-dir={git(source, 'rev-parse', '--absolute-git-dir')}", f"--work-tree={folder}")
    git(folder, *whole, *places, *args, stdin=stdin, GIT_INDEX_FILE=str(folder / ".git/index"))


def _submodule_store(source: Path, commit: str, path: str) -> Path | None:
    """Return where a submodule's commits are, even if it has since been moved. None if it was never cloned."""
    if repository.is_nested_repository(source / path):
        return source / path
    with suppress(BadInput):
        settings = git(source, "config", "-z", "--blob", f"{commit}:.gitmodules", "--list").split("\0")
        for setting in settings:
            if found := re.fullmatch(rf"submodule\.(.*)\.path\n{re.escape(path)}", setting):
                store = repository.git_path(source, f"modules/{found[1]}")
                return store if store.is_dir() else None
    return None
