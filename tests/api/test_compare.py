"""compare, assert_agree and load, wherever the functions are defined."""

import csv
import functools
import json
import math
import os
import re
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from conftest import FIXTURES, cli
from jupyter_client.manager import start_new_kernel

import maskbench

NOTEBOOK = """
import functools, maskbench
def scaled(factor):
    return lambda items: factor * sum(items)
@functools.cache
def bits(n):
    return n and n % 2 + bits(n // 2)
functions = {"<b>closure</b>": scaled(1), "cached": lambda items: sum(bits(2**item - 1) for item in items)}
maskbench.compare(functions, generate=lambda size, rng: [rng.randrange(9) for _ in range(size)], sizes=[20])
"""
FAILING_TEST = """
import maskbench
def first(items): return items[0]
def test_greatest():
    generate = lambda size, rng: ([rng.randrange(1000) for _ in range(size)],)
    maskbench.assert_agree([first], generate=generate, sizes=[50], reference=max)
"""


def numbers(size, rng):
    return ([rng.randrange(100) for _ in range(size)],)


@functools.cache
def slow_once(n):
    time.sleep(0.01)
    return n


def test_a_cache_is_never_timed_and_a_wrong_function_is_listed(tmp_path):
    slow_once(3)
    functions = {"cached": slow_once, "plain": lambda n: n, "wrong": lambda n: n % 3}
    result = maskbench.compare(functions, generate=lambda size, rng: size, sizes=[3], reference=abs)
    rows = {row["name"]: row for row in result.rows()}
    assert rows["cached"]["seconds"] >= 0.01 and result.versus("cached", "plain").ruling == "slower"
    assert (rows["wrong"]["status"], rows["wrong"]["ratio"]) == ("wrong", None)
    assert "wrong at (3): expected 3, got 0" in str(result)
    with pytest.raises(ValueError, match="no ranked time"):
        result.versus("wrong", "plain")
    assert result.write(tmp_path).exists() and maskbench.load(tmp_path).rows() == result.rows()
    with pytest.raises(ValueError, match="force=True"):
        maskbench.load(FIXTURES / "results-v1.json").write(tmp_path)


def test_a_lone_function_is_timed_and_not_ranked():
    [row] = maskbench.compare([sum], generate=numbers, sizes=[5]).rows()
    assert (row["status"], row["ratio"]) == ("unverified", None) and row["seconds"] > 0


def test_arrays_and_floats_with_accepts():
    maskbench.assert_agree(
        [np.sum, math.fsum],
        generate=lambda size, rng: np.array([rng.random() for _ in range(size)]),
        sizes=[100],
        accepts=lambda args, got, expected: math.isclose(got, expected),
    )


def test_a_disagreement_shows_each_answer():
    with pytest.raises(AssertionError, match=r"\(\[0,1\]\).*\n(.|\n)*min gives 0; max gives\s+1"):
        maskbench.assert_agree([min, max], generate=numbers, sizes=[5])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"functions": []}, "list of functions"),
        ({"functions": [sum]}, "nothing to agree with"),
        ({"sizes": 5}, "rising"),
        ({"generate": lambda size: size}, "size, rng"),
        ({"generate": lambda size, rng: 1 // 0}, "test_compare.py, line"),
        ({"reference": functools.partial(max, threading.Lock())}, "cannot be pickled"),
    ],
)
def test_mistakes_in_the_call(changes, cause):
    with pytest.raises(ValueError, match=cause):
        maskbench.assert_agree(**{"functions": [sum, sum], "generate": numbers, "sizes": [5], **changes})


def test_assert_agree_fails_readably_inside_pytest(tmp_path):
    (tmp_path / "test_mine.py").write_text(FAILING_TEST)
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "AssertionError: first  wrong at ([0,1]): expected 1, got 0" in done.stdout
    assert "api/comparisons.py" not in done.stdout


def test_compare_in_an_ipython_kernel(tmp_path):
    places = dict.fromkeys(("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"), str(tmp_path))
    manager, client = start_new_kernel(cwd=tmp_path, env={**os.environ, **places})
    messages = []
    try:
        reply = client.execute_interactive(NOTEBOOK, output_hook=messages.append, timeout=200)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok", reply["content"]
    [shown] = [message["content"]["data"] for message in messages if message["msg_type"] == "execute_result"]
    assert "<table>" in shown["text/html"] and "&lt;b&gt;closure" in shown["text/html"]
    assert "1×" in shown["text/plain"] and "unverified" not in shown["text/plain"]


def test_report_prints_the_same_rows_for_an_old_file():
    stored = FIXTURES / "results-v1.json"
    rows = maskbench.load(stored).rows()
    assert rows and json.loads(cli("report", stored, "--json").stdout) == rows
    printed = list(csv.DictReader(cli("report", stored, "--csv").stdout.splitlines()))
    assert printed == [{key: "" if value is None else str(value) for key, value in row.items()} for row in rows]


def test_the_reference_races_once():
    def names(functions):
        return {row["name"] for row in maskbench.compare(functions, generate=numbers, sizes=[5], reference=sum).rows()}

    assert names([math.fsum]) == {"fsum", "reference"} and names([sum]) == {"sum"}


def up_to(length):
    def total(items):
        if len(items) > length:
            raise maskbench.OutOfRange("too long")
        return sum(items)

    return total


def test_nothing_compared_is_no_pass():
    with pytest.raises(AssertionError, match=r"len  unverified(.|\n)*reference gave no answer at size 1: too long"):
        maskbench.assert_agree([len], generate=numbers, sizes=[5], reference=up_to(0))
    with pytest.warns(UserWarning, match="the reference gave no answer"):
        maskbench.assert_agree([sum, math.fsum], generate=numbers, sizes=[5], reference=up_to(0))


def test_sizes_that_were_not_compared_are_named():
    with pytest.warns(UserWarning, match="sum was not compared on every input. At sizes 13, 17 and 20, nothing"):
        maskbench.assert_agree([sum], generate=numbers, sizes=[5, 20], reference=up_to(12))


def test_compare_loads_neither_the_parsers_nor_the_report():
    script = "import maskbench, sys; maskbench.compare([abs, int], generate=lambda size, rng: size, sizes=[2]).rows()"
    done = subprocess.run([sys.executable, "-c", f"{script}; print(*sys.modules)"], capture_output=True, text=True)
    assert "maskbench.racing" in done.stdout, done.stderr
    assert not re.search(r"tree_sitter|maskbench\.(languages|report)|jinja2|pygments", done.stdout)
