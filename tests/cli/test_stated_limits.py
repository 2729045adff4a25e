"""Past each limit in docs/formats.md comes a refusal, within 2 GiB."""

import resource

import pytest
from conftest import checked_by_name, refusal, write_files

from maskbench.text.files import MOST_ENTRIES
from maskbench.transport.bounds import MOST_DEPTH, MOST_VALUES, excess_in

CAPPED = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30,) * 2)}
PROBLEM = """
SIZES = (1, 9)
def reference(rows: {kind}) -> list[list[int]]: return {answer}
def generate(size, rng): return {made}
"""


def problem(kind="list[list[int]]", answer="rows", made="[[size]]"):
    return PROBLEM.format(kind=kind, answer=answer, made=made)


def nested(depth):
    return [nested(depth - 1)] if depth else 0


def test_each_limit_is_exact():
    endless = []
    endless += [endless, endless]
    for fits, too_large in (
        ([0] * MOST_VALUES, [0] * (MOST_VALUES + 1)),
        (["ab"] * 9, ["ab" * 1000] * 2500),
        (nested(MOST_DEPTH), nested(MOST_DEPTH + 1)),
        ([None, -(10**99_000)], [None, -(10**100_000)]),
        (range(9), range(10**30)),
        ([[]], endless),
    ):
        assert excess_in(fits) is None and excess_in(too_large)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (problem(made="[[0] * 10**size] * 10**5 if size < 6 else [[0] * 10**5] * 10**6"), "more than 5,000,000"),
        (problem(kind="list[" * 40 + "int" + "]" * 40), "nested less than 32"),
    ],
)
def test_a_problem_that_is_too_large(tmp_path, text, cause):
    write_files(tmp_path, {"big.py": text})
    assert cause in refusal("check", "big.py", cwd=tmp_path, **CAPPED)


@pytest.mark.parametrize(
    ("answer", "body", "cause"),
    [
        ("rows", "rows += [rows, rows]", "not be compared, being too large to send back: an answer may not have lists"),
        ("[[0] * 10**5] * 10**5", "rows = [[0] * 10**5] * 10**5", "may not have more than 5,000,000 items"),
        ("[[0] * 10**5] * 10**5", "pass", "reference gave no answer at size 1: its answer is too large"),
    ],
)
def test_an_answer_that_is_too_large_is_not_compared(tmp_path, answer, body, cause):
    write_files(tmp_path, {"big.py": problem(answer=answer), "a.py": f"def solve(rows):\n  {body}\n  return rows"})
    [row] = checked_by_name("big.py", "a.py", cwd=tmp_path, **CAPPED).values()
    assert (row["verdict"], row["evidence"]["compared"]) == ("unverified", 0) and cause in row["message"]


@pytest.mark.parametrize(
    ("count", "suffix", "option", "cause"),
    [
        (1001, ".py", [], "1,000 solutions"),
        (10_001, ".in", ["--cases"], "10,000 case files"),
        (MOST_ENTRIES + 1, ".txt", [], "files and folders"),
    ],
)
def test_a_folder_with_too_many_files(tmp_path, count, suffix, option, cause):
    for index in range(count):
        (tmp_path / f"{index}{suffix}").write_bytes(b"")
    assert cause in refusal("check", "kings", *option, tmp_path, **CAPPED)


def test_cases_that_are_too_large_together(tmp_path):
    for index in range(35):
        with (tmp_path / f"{index}.in").open("wb") as file:
            file.truncate(30 << 20)
    assert "GiB of cases" in refusal("check", "kings", "--cases", tmp_path, **CAPPED)
