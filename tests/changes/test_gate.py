"""maskbench gate, in a copy of this checkout and in a repository of someone's own."""

import pytest
from conftest import cli, environment, refusal, variant_text, write_files
from projects import commit_all, replace_in

from maskbench.changes.gate.dependencies import dependencies
from maskbench.system.checkout import BUILT_IN, ROOT

PROBLEM = """
SIZES = (2, 5)
def reference(n: int) -> int: return n
def generate(size, rng): return size
"""
HELPER = """
import time
def work(n):
    end = time.thread_time() + 0.005
    while time.thread_time() < end: pass
    return n
"""


@pytest.fixture
def repository(tmp_path):
    files = {
        "echo/problem.py": PROBLEM,
        "echo/helper.py": HELPER,
        "echo/variants/helped.py": variant_text("from ..helper import work\ndef solve(n): return work(n)"),
        "echo/variants/alone.py": variant_text("def solve(n): return n"),
    }
    write_files(tmp_path, files)
    commit_all(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("old", "new", "options", "status", "words"),
    [
        ("import time", "import time  # a comment", [], 0, "gate passes"),
        ("0.005", "0.01", [], 1, "too slow"),
        ("0.005", "0.01", ["--factor", "3"], 0, "| slower |"),
        ("0.005", "0.001", [], 0, "| faster |"),
        ("    end = ", "    return n % 4\n    end = ", [], 1, "wrong at (4): expected 4, got 0"),
    ],
)
def test_an_edit_to_a_helper(repository, old, new, options, status, words):
    replace_in(repository / "echo/helper.py", old, new)
    done = cli("gate", "--only", "helped", *options, cwd=repository / "echo")
    assert done.returncode == status and words in done.stdout, done.stdout + done.stderr
    assert "| echo helped |" in done.stdout and "alone" not in done.stdout


def test_new_mended_and_committed_variants(repository):
    assert "| echo alone |" in cli("gate", cwd=repository).stdout, "every job runs, changed or not"
    replace_in(repository / "echo/variants/alone.py", "return n", "return 0")
    commit_all(repository)
    assert cli("gate", "HEAD~1", "--only", "alone", cwd=repository).returncode == 1
    replace_in(repository / "echo/variants/alone.py", "return 0", "return n")
    write_files(repository, {"echo/variants/added.py": variant_text("def solve(n): return n")})
    done = cli("gate", "--factor", 1000, cwd=repository)
    assert done.returncode == 0 and "new, so not timed" in done.stdout and "mended" in done.stdout


def test_bad_calls(repository, tmp_path_factory):
    assert "names no commit" in refusal("gate", "nonesuch", cwd=repository)
    assert "--factor" in refusal("gate", "--factor", "0.2", cwd=repository)
    assert "not a git repository" in refusal("gate", cwd=tmp_path_factory.mktemp("bare"))


def test_the_old_variant_gets_the_old_shared_code(checkout):
    (checkout / ".gitignore").write_text("*.so\n__pycache__\n")
    body = "from maskbench.contract.planted import work\ndef solve(words): return work(sum(map(int.bit_count, words)))"
    files = {"maskbench/contract/planted.py": HELPER, "impls/popcount/variants/planted.py": variant_text(body, 101)}
    write_files(checkout, files)
    commit_all(checkout)
    replace_in(checkout / "maskbench/contract/planted.py", "0.005", "0.01")
    done = cli("gate", cwd=checkout)
    assert done.returncode == 1 and "too slow" in done.stdout, done.stdout + done.stderr


def test_headers_are_followed_through_cython():
    found = dependencies(BUILT_IN / "kings/variants/cython_blocks.pyx", ROOT)
    assert {BUILT_IN / "kings/_sweep.hpp", ROOT / "maskbench/contract/native/runtime.hpp"} <= found
    assert BUILT_IN / "kings/_sweep.hpp" not in dependencies(BUILT_IN / "kings/variants/row_pairs.py", ROOT)


def test_both_versions_of_a_variant_are_timed_with_one_stopwatch(repository):
    """Only the old one would be examined, and its slow first call in each fork would hide a slowdown."""
    helper = """
    import os
    from scripted_clock import spend
    def work(n):
        spend(1e-4 if os.environ.get("WARM") == f"{os.getpid()} {n}" else 0.01)
        os.environ["WARM"] = f"{os.getpid()} {n}"
        return n
    """
    write_files(repository, {"echo/helper.py": helper})
    commit_all(repository)
    replace_in(repository / "echo/helper.py", "1e-4", "3e-4")
    variables = environment(PYTHONPATH=str(ROOT / "tests/site-packages"))
    done = cli("gate", "--only", "helped", cwd=repository, env=variables)
    assert done.returncode == 1 and "too slow" in done.stdout, done.stdout + done.stderr
