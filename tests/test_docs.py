"""The examples in the docs, run as they stand."""

import re
import shlex
import shutil
import subprocess
import sys

from conftest import EXAMPLES, cli

from maskbench.catalogue.checkout import ROOT


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def test_adding_a_problem(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    for block in blocks("adding-a-problem.md", "python"):
        name, text = block.removeprefix("# ").split("\n", 1)
        assert not (tmp_path / name).exists() or (tmp_path / name).read_text() == text
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    steps = "".join(blocks("adding-a-problem.md", "console")).split("$ maskbench ")[1:]
    assert len(steps) > 5
    for step in steps:
        command, *shown = step.splitlines()
        done = cli(*shlex.split(command), cwd=tmp_path)
        assert done.returncode == int("wrong" in step), done.stdout + done.stderr
        for line in shown:
            assert re.search(".+".join(map(re.escape, line.split("…"))), done.stdout), done.stdout


def test_from_python(tmp_path):
    examples = blocks("python.md", "python")
    assert len(examples) == 3
    for block in examples:
        (tmp_path / "example.py").write_text(block)
        runner = ["-m", "pytest"] if "def test_" in block else []
        done = subprocess.run([sys.executable, *runner, "example.py"], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
