"""FUNCTIONS, the gate and history, in ordinary repositories of each layout."""

import json
import re
import subprocess

import pytest
from conftest import checked_by_name, cli, environment, refusal, variant_text, write_files
from projects import commit_all, replace_in, state_of

import maskbench.results
from maskbench.cli.terminal import print_markdown
from maskbench.system.checkout import ROOT

LIBRARY = """
from scripted_clock import spend
def count_words(text):
    spend(0.001)
    return len(text.split())
"""
PROBLEM = """
from mylib.text import count_words
SIZES = (3, 20)
FUNCTIONS = [count_words]
def generate(size, rng):
    return (" ".join(rng.choice(["ash", "elm", "oak"]) for _ in range(size)),)
"""
CLOCK = ROOT / "tests/site-packages"
SLOWER, WRONG = ("0.001", "0.002"), ("len(text.split())", "min(4, len(text.split()))")


def gate(folder, *args, path=()):
    done = cli(*args or ["gate"], cwd=folder, env=environment(PYTHONPATH=":".join(map(str, [CLOCK, *path]))))
    return done.returncode, done.stdout + done.stderr


def make(folder, package="src/mylib", **files):
    own = {f"{package}/__init__.py": "", f"{package}/text.py": LIBRARY}
    write_files(folder, {**own, "bench/words.py": PROBLEM, **files})
    commit_all(folder)
    return folder / package / "text.py"


@pytest.mark.parametrize("layout", ["flat", "src", "subfolder", "on the path", "installed"])
def test_a_slowdown_in_each_layout(tmp_path, layout):
    package = {"flat": "mylib", "subfolder": "python/mylib", "on the path": "tests/mylib"}.get(layout, "src/mylib")
    library = make(folder := tmp_path / "repository", package)
    path = {"on the path": [folder / "tests"], "installed": [tmp_path / "site-packages"]}
    write_files(tmp_path / "site-packages", {"mylib/__init__.py": "", "mylib/text.py": LIBRARY})
    replace_in(library, *SLOWER)
    before = state_of(folder)
    status, output = gate(folder, path=path.get(layout, ()))
    assert status == 1 and "| 1.00 ms CPU | 2.00 ms CPU | 2.00×" in output and "too slow" in output, output
    assert state_of(folder) == before


def test_a_comment_and_a_changed_answer(tmp_path):
    library = make(tmp_path)
    replace_in(library, "def ", "# A comment.\ndef ")
    status, output = gate(tmp_path / "bench", "gate", "words.py")
    assert status == 0 and "no clear change" in output
    assert re.search(r"\| size 20, repeated \|.*\| \d\d+ \| no clear change", output), output
    replace_in(library, *WRONG)
    status, output = gate(tmp_path)
    assert status == 1 and "earlier version" in output
    assert "wrong at ('ash ash ash ash ash'): expected 5, got 4" in output, output


def test_a_terminal_gets_no_markdown(capsys, monkeypatch):
    print_markdown(text := "**fails** at \\[1\\] &lt; 2")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    print_markdown(text)
    piped, drawn = capsys.readouterr().out.splitlines()
    assert piped == text and "at [1] < 2" in drawn and "**" not in drawn


def test_an_example_excuses_its_own_input_and_no_other(tmp_path):
    library = make(tmp_path, **{"src/mylib/text.py": LIBRARY.replace(*WRONG)})
    replace_in(library, *reversed(WRONG))
    (tmp_path / "bench/words.py").write_text(PROBLEM + 'EXAMPLES = [(("a b c d e",), 5)]')
    status, output = gate(tmp_path)
    assert status == 1 and "wrong at ('ash ash ash ash ash'): expected 4, got 5" in output, output


def test_a_new_function_a_borrowed_helper_and_a_data_file(tmp_path):
    reading = LIBRARY.replace("0.001", "float(open(__file__[:-2] + 'txt').read())")
    library = make(tmp_path, **{"src/mylib/text.py": reading, "src/mylib/text.txt": "0.001"})
    library.with_suffix(".txt").write_text("0.003")
    library.with_name("fast.py").write_text("def by_spaces(text): return text.count(' ') + 1")
    listed = PROBLEM.replace("[count_words]", '{"*a* | <b>": count_words, "new": by_spaces}')
    write_files(
        tmp_path, {"bench/words.py": f"from mylib.fast import by_spaces\nimport helper{listed}", "bench/helper.py": ""}
    )
    status, output = gate(tmp_path)
    assert status == 1 and "| words \\*a\\* \\| &lt;b&gt; | size 20, repeated | 1.00 ms CPU | 3.00 ms" in output, output
    assert "new, so not timed" in output and "lacks bench/helper.py" in output
    assert "No module named 'mylib.fast'" in output


def test_it_refuses_if_the_old_side_ran_the_working_trees_code(tmp_path):
    library = make(tmp_path)
    loading = f"import runpy\ncount_words = runpy.run_path({str(library)!r})['count_words']"
    replace_in(tmp_path / "bench/words.py", "from mylib.text import count_words", loading)
    replace_in(library, *SLOWER)
    status, output = gate(tmp_path)
    assert status == 2 and "the old side read src/mylib/text.py of the working tree" in output


def test_a_variant_that_imports_the_repositorys_code(tmp_path):
    problem = PROBLEM.replace("FUNCTIONS = [count_words]", "def reference(text: str) -> int: return len(text.split())")
    variant = variant_text("from mylib.text import count_words as solve", 99)
    library = make(
        tmp_path, **{"bench/words.py": "", "bench/w/problem.py": problem, "bench/w/variants/lib.py": variant}
    )
    replace_in(library, *SLOWER)
    status, output = gate(tmp_path)
    assert status == 1 and "2.00×" in output, output


def test_an_extension_is_built_on_both_sides(tmp_path):
    setup = "from setuptools import setup\nfrom Cython.Build import cythonize\n"
    setup += "setup(name='mylib', packages=['mylib'], ext_modules=cythonize('mylib/text.pyx'))"
    make(tmp_path, "mylib", **{"setup.py": setup, "mylib/text.pyx": LIBRARY}).unlink()
    commit_all(tmp_path)
    replace_in(tmp_path / "mylib/text.pyx", *SLOWER)
    before = state_of(tmp_path)
    status, output = gate(tmp_path)
    assert status == 1 and "2.00×" in output and state_of(tmp_path) == before, output


def test_no_commit_no_problem_and_a_shallow_clone(tmp_path):
    subprocess.run(["git", "init", "-q", "empty"], cwd=tmp_path, check=True)
    assert "commit the old version first" in refusal("gate", cwd=tmp_path / "empty")
    make(full := tmp_path / "full", **{"bench/words.py": "SIZES = (1,)"})
    assert "maskbench init benchmarks/NAME.py --functions" in refusal("gate", cwd=full)
    assert "does not list FUNCTIONS" in refusal("gate", "bench/words.py", cwd=full)
    (full / "new").touch()
    commit_all(full)
    subprocess.run(["git", "clone", "-q", "--depth=1", full.as_uri(), "shallow"], cwd=tmp_path, check=True)
    assert "git fetch --unshallow" in refusal("gate", "HEAD~1", cwd=tmp_path / "shallow")
    assert "git fetch --unshallow origin other:other" in refusal("gate", "other", cwd=tmp_path / "shallow")


def test_check_run_and_why_take_the_listed_functions(tmp_path):
    make(tmp_path, **{"src/mylib/text.py": "def count_words(text): return len(text.split())"})
    [row] = checked_by_name("bench/words.py", cwd=tmp_path).values()
    assert row["verdict"] == "unverified" and "EXAMPLES, or a second function" in row["message"]
    assert json.loads(cli("why", "bench/words.py", "count_words", "--json", cwd=tmp_path).stdout)[0]["lines"]
    assert cli("init", "mine.py", "--functions", cwd=tmp_path).returncode == 0
    done = cli("run", "mine.py", "--budget", 3, cwd=tmp_path)
    assert done.returncode == 0 and "with_counter" in done.stdout, done.stdout + done.stderr


def test_a_problem_may_share_the_name_of_the_package_that_it_imports(tmp_path):
    library = "def count_words(text): return len(text.split())"
    make(tmp_path, **{"src/mylib/text.py": library, "bench/mylib.py": PROBLEM + 'EXAMPLES = [(("a b",), 2)]'})
    [row] = checked_by_name("bench/mylib.py", cwd=tmp_path).values()
    assert row["verdict"] == "ok"


def test_history_draws_a_step_a_gap_and_a_changed_answer(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    library = make(folder := tmp_path / "repository")
    for text in ("import nonesuch", LIBRARY.replace(*SLOWER), LIBRARY.replace(*WRONG).replace("0.001", "0.0001")):
        library.write_text(text)
        commit_all(folder)
    status, output = gate(folder, "history", "HEAD~3..HEAD", "bench/words.py")
    [run] = folder.glob("reports/runs/*/")
    history = maskbench.results.load(run / "history.json")
    [series], commits = history.series, list(history.commits)
    assert status == 0 and series.seconds == pytest.approx({commits[0]: 0.001, commits[2]: 0.002}, rel=0.01), output
    assert [(each.before, each.after, each.confirmed) for each in series.changes] == [(commits[0], commits[2], True)]
    assert "cannot be imported" in series.gaps[commits[1]] and "its answers differ" in series.gaps[commits[3]]
    assert "its answers differ" in (run / "index.html").read_text()
    assert "track_seconds" in (run / "asv/index.json").read_text()
