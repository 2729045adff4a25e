"""The examples in the docs, run as they stand."""

import re
import shlex
import shutil
import subprocess
import sys

from conftest import EXAMPLES, cli

from maskbench.system.checkout import ROOT


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def test_adding_a_problem(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    for block in blocks("adding-a-problem.md", "python"):
        name, text = block.removeprefix("# ").split("\n", 1)
        assert not (tmp_path / name).exists() or (tmp_path / name).read_text() == text
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    walk(blocks("adding-a-problem.md", "console"), tmp_path)


def test_from_a_time_out_to_the_fix(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    walk(blocks("your-solution.md", "console")[:2], tmp_path)


def test_a_brute_force_and_a_generator(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    walk([block for block in blocks("your-solution.md", "console") if "--generator" in block], tmp_path)


def walk(consoles, folder):
    steps = re.split(r"^\$ ", "".join(consoles), flags=re.MULTILINE)[1:]
    assert steps
    for step in steps:
        command, *shown = step.splitlines()
        if not command.startswith("maskbench "):
            subprocess.run(command, shell=True, cwd=folder, check=True)
            continue
        done = cli(*shlex.split(command)[1:], cwd=folder)
        assert done.returncode == int(" wrong " in step or " timeout " in step), done.stdout + done.stderr
        unwrapped = re.sub(r"\s*\n\s*", " ", done.stdout) + done.stdout
        for line in shown:
            assert re.search(".+".join(map(re.escape, line.split("…"))), unwrapped), done.stdout


def test_the_readmes_example(tmp_path):
    [example], [shown] = blocks("../README.md", "python"), blocks("../README.md", "text")
    (tmp_path / "unique.py").write_text(example)
    done = subprocess.run([sys.executable, "unique.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    for pattern in (r"with_dict +1×", r"with_list +[\d.]+× slower", "Line 7 takes", "`seen` is a list of up to 6"):
        assert re.search(pattern, shown) and re.search(pattern, done.stdout), done.stdout
    assert "with_list" in (tmp_path / "compare.svg").read_text()


def test_from_python(tmp_path):
    examples = blocks("python.md", "python")
    assert len(examples) == 3
    for block in examples:
        (tmp_path / "example.py").write_text(block)
        runner = ["-m", "pytest"] if "def test_" in block else []
        done = subprocess.run([sys.executable, *runner, "example.py"], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
