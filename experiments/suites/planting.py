"""Plant a change in a clone of someone else's library, by putting a decorator on one of its functions."""

import ast
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

LIBRARIES: dict[str, Any] = tomllib.loads(Path(__file__).with_name("libraries.toml").read_text())
GATE = [sys.executable, "-P", "-m", "maskbench", "gate", "--json"]

# Each is a decorator, written as one expression so that it can stand anywhere.
_WRAPPING = "lambda f: __import__('functools').wraps(f)(lambda *a, **k: {})"
_HALF_AS_LONG_AGAIN = (
    "(lambda now: (start := now(), answer := f(*a, **k), end := 1.5 * now() - 0.5 * start,"
    " all(iter(lambda: now() < end, False)))[1])(__import__('time').thread_time)"
)
COMMENT = "# A comment."
SLOWDOWN = f"@({_WRAPPING.format(_HALF_AS_LONG_AGAIN)})"


def wrong_answer(of_the_answer: str) -> str:
    """Return a decorator that makes a function give this expression of its true `answer`."""
    return f"@({_WRAPPING.format(f'(lambda answer: {of_the_answer})(f(*a, **k))')})"


def plant(clone: Path, place: str, line: str) -> None:
    """Put the line above the function at a place, which is written as FILE:NAME or FILE:CLASS.NAME."""
    name, _, dotted = place.partition(":")
    node: Any = ast.parse(text := (clone / name).read_text())
    for part in dotted.split("."):
        node = [each for each in node.body if getattr(each, "name", None) == part][-1]  # after any overloads
    lines = text.splitlines(keepends=True)
    wrapped = [each for each in node.decorator_list if ast.unparse(each) not in ("staticmethod", "classmethod")]
    lines.insert((wrapped or [node])[0].lineno - 1, f"{' ' * node.col_offset}{line}\n")
    (clone / name).write_text("".join(lines))


def commit(clone: Path) -> None:
    who = ["-c", "user.name=experiment", "-c", "user.email=experiment@example.org"]
    subprocess.run(["git", *who, "commit", "-qam", "Plant a change", "--allow-empty"], cwd=clone, check=True)


@contextmanager
def clone_of(folder: Path, name: str) -> Iterator[Path]:
    """Make a clone at the library's listed commit, in which a module that would use the network is left out."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", folder / name, scratch], check=True)
        subprocess.run(["git", "checkout", "-qB", "main", LIBRARIES[name]["commit"]], cwd=scratch, check=True)
        if excluded := LIBRARIES[name].get("exclude"):
            with Path(scratch, "pyproject.toml").open("a") as settings:
                settings.write(f"\n[tool.maskbench]\nexclude = {excluded}\n")
        commit(Path(scratch))
        yield Path(scratch)
