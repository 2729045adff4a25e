"""The check catches each kind of fault in a variant."""

import json
import textwrap

import pytest
from conftest import cli, plant, variant_text, write_files

from maskbench.checking.check import Options, check
from maskbench.entrants.variants import read_variant, variant
from maskbench.loading.problem_files import load_problem
from maskbench.profiling.calls import count_calls
from maskbench.supervising.worker import Worker

RIGHT = """from maskbench.catalogue.packages import import_built_in
right = import_built_in("can_i_win", "variants.dict_memo").solve
"""


def checked(tmp_path, text, problem="can-i-win", limit=60):
    path = plant(tmp_path, text)
    return check(load_problem(problem), [read_variant(path)], Options(limit))[0]


def planted(tmp_path, body, **options):
    return checked(tmp_path, variant_text(RIGHT + textwrap.dedent(body)), **options)


def test_a_sound_variant_passes_and_skips_are_counted(tmp_path):
    result = planted(tmp_path, "def solve(n, total): return right(n, total)")
    assert (result.verdict, result.input, result.diagnosis) == ("ok", None, [])
    assert result.cases > 100 and result.skipped > 10


def test_reports_the_smallest_wrong_input(tmp_path):
    result = planted(tmp_path, "def solve(n, total): return right(n, total) ^ ((n, total) in ((5, 12), (6, 3)))")
    assert (result.verdict, result.input, result.got) == ("wrong", [5, 12], not result.expected)


def test_wrong_only_where_no_reference_or_edge_case_reaches(tmp_path):
    result = planted(tmp_path, "def solve(n, total): return right(n, total) ^ (n == 10)")
    assert (result.verdict, result.input[0], result.got) == ("wrong", 10, not result.expected)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("def solve(n, total): return int(right(n, total))", "answer_type"),
        ("import numpy\ndef solve(n, total): return numpy.bool_(right(n, total))", "answer_type"),
        ("seen = {}\ndef solve(n, total): return seen.setdefault((n, total), right(n, total))", "state_survives"),
        ("def solve(n, total, seen={}): return seen.setdefault((n, total), right(n, total))", "state_survives"),
        ("from functools import cache\n@cache\ndef solve(n, total): return right(n, total)", "state_survives"),
        ("class C: m = {}\ndef solve(n, total): return C.m.setdefault((n, total), right(n, total))", "state_survives"),
        (
            "m = [None] * 9999\ndef solve(n, t):\n  m[n * 400 + t] = right(n, t)\n  return m[n * 400 + t]",
            "state_survives",
        ),
    ],
)
def test_right_answers_that_break_a_rule(tmp_path, body, code):
    result = planted(tmp_path, body)
    assert (result.verdict, [finding.code for finding in result.diagnosis]) == ("wrong", [code])


def test_changed_input(tmp_path):
    body = "def solve(words):\n  count = sum(map(int.bit_count, words))\n  words.clear()\n  return count"
    result = checked(tmp_path, variant_text(body), "popcount")
    assert (result.verdict, result.input, result.diagnosis[0].code) == ("wrong", [[0]], "input_changed")


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ("1 / 0", "crash"),
        ("ctypes.string_at(0)", "crash"),
        ("sys.exit(0)", "crash"),
        ("time.sleep(60)", "timeout"),
        ("bytearray(1 << 50)", "memory"),
        ("raise OutOfRange('no')", "out_of_range"),
    ],
)
def test_failures_to_answer(tmp_path, fault, verdict):
    body = f"""
        import ctypes, sys, time
        from maskbench.contract.resources import OutOfRange
        def solve(n, total):
            if (n, total) >= (3, 2):
                {fault}
            return right(n, total)
    """
    result = planted(tmp_path, body, limit=0.3 if verdict == "timeout" else 3)
    assert (result.verdict, result.input) == (verdict, [3, 2])


@pytest.mark.parametrize(
    ("text", "verdict", "cause"),
    [
        (variant_text("import no_such_module"), "broken", "no_such_module"),
        (variant_text("def solve(:"), "broken", "SyntaxError"),
        (variant_text("x = 1"), "broken", "solve"),
        ("def solve(n, total): return True", "broken", "docstring"),
        (variant_text("").replace("Backend: python", "Backend: rust"), "broken", "Backend"),
        (variant_text("import absent").replace("Time:", "Requires: absent\nTime:"), "not_installed", "absent"),
    ],
)
def test_variants_that_cannot_load(tmp_path, text, verdict, cause):
    result = checked(tmp_path, text)
    assert (result.verdict, result.is_fault) == (verdict, verdict == "broken")
    assert cause in result.message


def test_cython_files_are_rebuilt_and_their_faults_caught(checkout):
    folder = checkout / "impls/can_i_win/variants"
    for file in folder.glob("[a-z]*.py*"):
        if file.stem not in ("cython_bitsliced", "cython_dense"):
            file.unlink()
    (folder / "garbled.pyx").write_text(variant_text("cdef nonsense here", backend="cython"))
    remembering = """
        from .dict_memo import solve as right
        cdef char[64][2000] seen
        def solve(int n, int total):
            if not seen[n][total]:
                seen[n][total] = 1 + right(n, total)
            return seen[n][total] == 2
    """
    (folder / "remembering.pyx").write_text(
        variant_text(remembering.replace("dict_memo", "_plain"), size=16, backend="cython")
    )
    (folder / "_plain.py").write_text(variant(load_problem("can-i-win"), "dict_memo").source)

    def verdicts():
        return {row["name"]: row for row in json.loads(cli("check", "can-i-win", "--json", cwd=checkout).stdout)}

    found = verdicts()
    assert found["garbled"]["verdict"] == "broken" and "garbled.pyx:" in found["garbled"]["message"]
    assert found["remembering"]["diagnosis"][0]["code"] == "state_survives"
    assert found["cython_dense"]["verdict"] == "ok"
    (folder / "garbled.pyx").unlink()
    (folder / "remembering.pyx").write_text(variant_text("def solve(n, total): return False", backend="cython"))
    assert verdicts()["remembering"]["input"] == [1, 0]


def test_pass_by_copy_never_gets_a_memo_hit():
    def calls_with_no_memo(unused, goal):
        calls = 1
        for number in sorted(unused, reverse=True):
            more, wins = (0, False) if number >= goal else calls_with_no_memo(unused - {number}, goal - number)
            calls += more
            if not wins:
                return calls, True
        return calls, False

    def work(name):
        with Worker(load_problem("can-i-win"), variant(load_problem("can-i-win"), name), 60) as worker:
            return count_calls(worker, (10, 40), 10**6).work

    copied, sound = work("pass_by_copy"), work("dicts_per_goal")
    assert copied.calls == calls_with_no_memo(frozenset(range(1, 11)), 40)[0]
    assert copied.states == sound.states
    assert sound.expansions == sound.expanded_states and sound.calls < copied.calls / 2


@pytest.mark.parametrize(
    "imports", ["from ..lib.memo import seen\ndef solve(n, t):", "def solve(n, t):\n  from ..lib.memo import seen"]
)
def test_state_in_a_helper_module(tmp_path, imports):
    write_files(tmp_path, {"lib/memo.py": "from functools import cache\n@cache\ndef seen(*args): return False"})
    result = planted(tmp_path, f"{imports}\n  return seen(n, t) or right(n, t)")
    assert (result.verdict, result.diagnosis[0].message) == ("wrong", "state survives the call, in memo.seen")
