"""What the tests in this folder share."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import warm

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
FIXTURES = ROOT / "tests/fixtures"


def python(*args, stdin="", cwd=None, **variables):
    command = [sys.executable, *map(str, args)]
    environment = {**os.environ, **variables}
    return subprocess.run(command, input=stdin, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600)


def maskbench(*args, **options):
    if (
        options.keys() <= {"cwd", "stdin", "MASKBENCH_NO_AVX512"}
        and not Path(options.get("cwd", "/"), "maskbench/cli").exists()
    ):
        return warm.run([*map(str, args)], is_brief=True, **options)
    return python("-m", "maskbench", *args, **options)


def printed(*args, **options):
    done = maskbench(*args, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def printed_json(*args, **options):
    return json.loads(printed(*args, **options))


def copy_checkout(folder):
    """With its compiled files, so that nothing is built again."""

    def left_out(parent, names):
        top = ("build", "dist", "reports", "tests")
        return [name for name in names if Path(parent) == ROOT and (name in top or name.startswith("."))]

    return Path(shutil.copytree(ROOT, folder / "checkout", ignore=left_out))


def text_in(folder):
    return "".join(path.read_text() for path in folder.rglob("*") if path.suffix in (".md", ".html"))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def commit(folder, files, subject="A commit"):
    """Its hash depends only on its files, its subject and its parent."""
    write(folder, files)
    who = {"NAME": "example", "EMAIL": "example@example.org", "DATE": "2026-01-01T00:00:00Z"}
    variables = {f"GIT_{role}_{part}": value for role in ("AUTHOR", "COMMITTER") for part, value in who.items()}
    for args in (["init", "-q"], ["add", "-A"], ["-c", "commit.gpgSign=false", "commit", "-qm", subject]):
        subprocess.run(["git", *args], cwd=folder, env={**os.environ, **variables}, check=True)


WORDS = """
from mylib.text import count_words

SIZES = (100, 10_000)  # the last is timed
FUNCTIONS = [count_words]  # or a dict by name; they all do the same job


def generate(size, rng):
    return (" ".join(rng.choice(["ash", "elm", "oak"]) for _ in range(size)),)
"""
COUNT = "def count_words(text):\n    return len(text.split())\n"
SLOW_COUNT = "def count_words(text):\n    return max(len(text.split()) for _ in range(8))\n"
WRONG_COUNT = "def count_words(text):\n    return len(set(text.split()))\n"


def words_repository(folder):
    """The example in docs/history.md. Return the file that holds its function."""
    commit(folder, {"bench/words.py": WORDS, "src/mylib/__init__.py": "", "src/mylib/text.py": COUNT}, "Count words")
    return folder / "src/mylib/text.py"


def words_history(folder):
    """The repository that the fixtures of a history were measured in."""
    words_repository(folder)
    for subject, text in (("Break it", "import nonesuch\n"), ("Slow it", SLOW_COUNT), ("Change it", WRONG_COUNT)):
        commit(folder, {"src/mylib/text.py": text}, subject)


def listings(page, language="python"):
    """The listings on a page of the docs of 1.2.0, which docs-1.2.0/ holds as it was."""
    text = (HERE / f"docs-1.2.0/{page}.txt").read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
