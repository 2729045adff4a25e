"""What the tests in this folder share."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
FIXTURES = ROOT / "tests/fixtures"


def python(*args, stdin="", cwd=None, **variables):
    command = [sys.executable, *map(str, args)]
    environment = {**os.environ, **variables}
    return subprocess.run(command, input=stdin, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600)


def maskbench(*args, **options):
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
