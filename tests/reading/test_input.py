"""Values and files as people write and save them."""

import json
import re

import numpy as np
import pytest
from conftest import cli, refusal
from hypothesis import given
from hypothesis import strategies as st

from maskbench import OutOfRange, solver
from maskbench.catalogue.problems import problem_names
from maskbench.checking.cases.case import Case
from maskbench.checking.cases.files import read_cases
from maskbench.loading.problem_files import load_problem
from maskbench.reading.inputs import read_input, readings_in
from maskbench.text.errors import BadInput
from maskbench.text.files import read_text

GRID = [[0, 0, 0], [0, 1, 0]]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]


def parse(problem, text):
    return read_input(load_problem(problem), text)


@pytest.mark.parametrize(
    ("problem", "text", "args"),
    [
        *(("kings", text, (3, 2)) for text in ("3 2", "\n 3\n\n\t2", "3,2", "3;2;;", '"3","2"', "k=2 N=3", "3\xa02")),
        ("kings", "Boards of 2026\n\nK;N\n2;3\n", (3, 2)),
        ("can-i-win", "Input: maxChoosableInteger = 10, desiredTotal = 11", (10, 11)),
        ("can-i-win", "Desired Total,Max Choosable\n11,10", (10, 11)),
        *(
            ("unique-paths", text, (GRID,))
            for text in (
                "[[0,0,0],\n [0,1,0]]",
                "obstacleGrid = [[0,0,0],[0,1,0]]",
                "0,0,0\n0,1,0\n,,\n",
                "000\n\n010",
                "0 0 0\n0 1 0",
                '"0";"0";"0";\n"0";"1";"0";',
                "0.0,0.0,0.0\n0.0,1.0,0.0",
                "0.000 0.000 0.000\n0.000 1.000 0.000",
                "# from savetxt\n" + "\n".join(" ".join(f"{cell:.18e}" for cell in row) for row in GRID),
                ",0,1,2\n0,0,0,0\n1,0,1,0",
                "0,1,2\n0,0,0\n0,1,0",
                "False,False,False\nFalse,True,False",
                '[["0","0","0"],["0","1","0"]]',
                "[[0.0,0.0,0.0],[0.0,1.0,0.0]]",
                "Warehouse 1, level 0\n\n000\n010",
                "Floor plan\n[[0,0,0],[0,1,0]]",
                "## Map\n\n```text\n0 0 0\n0 1 0\n```\nIt has 1 path.",
                "2 3\n0 0 0\n0 1 0\n",
                "Example 1\n2,3\n000\n010\n",
                "A title\nGrid\n0\t0\t0\n0\t1\t0",
            )
        ),
        ("popcount", "11 0xFF\n0b101", ([11, 255, 5],)),
        ("popcount", "words = [1, 0x2]", ([1, 2],)),
        ("popcount", "[]", ([],)),
        ("popcount", '["3", 1.100000000000000000e+01, 9007199254740991.0]', ([3, 11, 2**53 - 1],)),
        ("kings", "3.0,2.00", (3, 2)),
        ("kings", ",k,remarks,n\n0,2,a small board,3\n", (3, 2)),
        ("unique-paths", "sep=;\n0;0;0\n0;1;0", (GRID,)),
    ],
)
def test_reads(problem, text, args):
    assert parse(problem, text) == args


@pytest.mark.parametrize(
    ("problem", "text", "cause"),
    [
        ("kings", "-3 2", "negative"),
        ("kings", "3\n2.5", "line 2: k must be a whole number"),
        ("kings", "3 2 1", "too many"),
        ("kings", "3 2\nn k\n4 4", "too many"),
        ("kings", "3", "too few"),
        ("kings", " \n", "empty"),
        ("kings", "n=3 n=4", "repeated"),
        ("kings", "3 " + "9" * 5000, "digits"),
        ("unique-paths", "000\n\n00", "line 3: grid is ragged: row 2"),
        ("unique-paths", "0,,0\n0,0", "must be 0 or 1"),
        ("unique-paths", ",0,0\n0,0", "must be 0 or 1"),
        ("unique-paths", "[[0,2]]", "must be 0 or 1"),
        ("unique-paths", "[[0.5]]", "whole number"),
        ("unique-paths", "[[]]", "empty"),
        ("unique-paths", "[0,0]", "must be a list"),
        ("unique-paths", "[[0],\n[0", "line 2: bad JSON"),
        ("unique-paths", "[" * 100_000, "nested"),
        ("unique-paths", "[" * 3000 + "]" * 3000, "nested|0 or 1"),
        ("unique-paths", "[{}]", "JSON object"),
        ("unique-paths", "[[" + "0," * 4001, "more than 4000 columns"),
        ("unique-paths", "0" * 4001, "more than 4000 columns"),
        ("popcount", str(2**64), "64 bits"),
        ("popcount", "1\n5.07E+10", "line 2.*rounded"),
        ("popcount", "9007199254740992.0", "rounded"),
        ("popcount", "1.844674407370955162e+19", "rounded"),
        ("popcount", "1e3", "rounded"),
        ("popcount", "1.000", "thousands"),
        ("popcount", "words 1 2\n3", "whole number"),
        ("unique-paths", "NaN,0\n0,0", "line 1"),
        ("unique-paths", "0O0\n000", "line 1"),
        ("unique-paths", "3 3\n0 0 0\n0 1 0", "line 1"),
        ("unique-paths", "Map\n```\n00\n0x\n```", "line 4"),
        ("unique-paths", "```\n0\n```\n```\n1\n```", "several"),
        ("unique-paths", "[[0,0],[0]]", "ragged"),
        ("popcount", "00001011", "0b"),
        ("popcount", '"1,234"', "whole number"),
        ("popcount", "[[1]]", "whole number"),
    ],
    ids=lambda value: value[:20],
)
def test_refuses(problem, text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(problem, text)


@pytest.mark.parametrize(
    ("problem", "text", "answer", "note"),
    [
        ("matchings", "1\n1", "1", ""),
        ("popcount", "[2, 1, 1]", "3", ""),
        ("unique-paths", "Map\n00\n00", "2", "title"),
        ("unique-paths", "1 1\n0", "1", ""),
    ],
)
def test_a_title_is_told_and_readings_that_agree_are_not(problem, text, answer, note):
    done = cli("solve", problem, stdin=text)
    assert done.stdout == f"{answer}\n" and note in done.stderr and bool(note) == bool(done.stderr)


@pytest.mark.parametrize(
    ("problem", "text", "said"),
    [
        ("popcount", "3\n1 2 7\n", "3 as an item the answer is 7, .* count of the rest it is 5: write .3, 1, ...."),
        ("unique-paths", "1\n0", "first row the answer is 0, and with it as the size it is 1: write the list as JSON"),
        ("partition", "1 1\n3", "the answer is false, and as the judge's input it is true: .* nums = .3., k = 1"),
        ("popcount", "1,,2", "nothing or a missing value: remove its separator, or write the value"),
    ],
)
def test_two_readings_with_different_answers_are_refused(problem, text, said):
    assert re.search(said, refusal("solve", problem, stdin=text))


def test_arguments_have_no_lines():
    assert "line" not in refusal("solve", "kings", 3, "two")


@given(st.sampled_from(problem_names()), st.text('01239 ,;=[]"\n\t-.xbnke{}é', max_size=30) | st.text())
def test_any_text_is_read_or_gets_one_line(problem, text):
    try:
        args = parse(problem, text)
    except ValueError as error:
        assert "\n" not in str(error)
    else:
        assert len(args) == len(load_problem(problem).parameters)


@given(
    st.integers(1, 6).flatmap(lambda n: st.lists(st.lists(st.integers(0, 1), min_size=n, max_size=n), min_size=1)),
    st.sampled_from(["", " ", ",", ";", "\t", ", "]),
)
def test_grids_round_trip(grid, separator):
    text = "\n".join(separator.join(map(str, row)) for row in grid)
    assert readings_in(load_problem("unique-paths"), text, print)[0].args == (grid,)
    assert parse("unique-paths", json.dumps(grid)) == (grid,)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["3 2", "7", "n°", "Résumé\nn,k\n3,2\n"])
def test_encodings(tmp_path, encoding, text):
    path = tmp_path / "é x.txt"
    path.write_bytes((("\ufeff" if encoding == "utf-16-be" else "") + text.replace("\n", "\r\n")).encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize(("encoding", "words"), [("cp1252", "Résumé n°"), ("gbk", "互不侵犯")])
def test_older_encodings_get_the_same_answer_and_verdict(tmp_path, encoding, words):
    (tmp_path / "input.txt").write_text(f"{words}\nn,k\n3,2\n", encoding)
    (tmp_path / "cases.csv").write_text(f"n,k,expected,source\n3,2,16,{words}\n", encoding)
    (tmp_path / "mine.py").write_text(f"# {words}\ndef solve(n, k):\n    '{words}'\n    return 16", encoding)
    assert cli("solve", "kings", "--input", "input.txt", cwd=tmp_path).stdout == "16\n"
    assert cli("check", "kings", "mine.py", "--cases", "cases.csv", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(("encoding", "word"), [("latin-1", "é"), ("gbk", "互"), ("shift_jis", "表"), ("cp1251", "ж")])
def test_a_coding_line_is_obeyed_in_a_solution_and_in_a_problem(tmp_path, encoding, word):
    start = f"#!/usr/bin/env python\n# -*- coding: {encoding} -*-\n"
    problem = f"SIZES = (3,)\ndef generate(size, rng): return size\ndef reference(n: int) -> str: return n * '{word}'"
    (tmp_path / "repeat.py").write_text(start + problem, encoding)
    (tmp_path / "coded.py").write_text(f"{start}def solve(n): return n * '{word}'", encoding)
    (tmp_path / "escaped.py").write_text(f"def solve(n): return n * {word!a}")
    assert cli("check", "repeat.py", "coded.py", "escaped.py", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("delimiter", ",;\t")
def test_cases_as_spreadsheets_save_them(tmp_path, delimiter):
    text = "My cases, 2026\n\nSource,Desired_Total,MAX_CHOOSABLE,Expected\nx,11,10,FALSE\n,,,\n\ny,1,10,True"
    (path := tmp_path / "cases.csv").write_text(text.replace(",", delimiter), "utf-16", newline="\r\n")
    assert read_cases(load_problem("can-i-win"), path) == [Case((10, 1), True), Case((10, 11), False)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n,k,expected\n3,2,16\n9,10,5.07E+10", "line 3: expected .* rounded"),
        ("n,k,expected\n9,2,2,968", "line 2: 4 cells"),
        ("n,k,expected\n3,2", "line 2: expected"),
        ('n,k,expected,source\n3,2,16,"open\n3,3,8,x', "line 3"),
        ("n,k,expected", "no rows"),
        ("3,2,16", "no header"),
        pytest.param("\n" * 1_000_001, "more than 1,000,000 lines", id="too long"),
        ("n,k,k,expected\n1,1,1,1", "two columns"),
    ],
)
def test_ambiguous_cases_are_refused(tmp_path, text, cause):
    (path := tmp_path / "cases.csv").write_text(text)
    assert refusal("check", "kings", "--cases", path)
    with pytest.raises(ValueError, match=cause):
        read_cases(load_problem("kings"), path)


def test_cases_in_a_markdown_fence(tmp_path):
    (path := tmp_path / "cases.md").write_text("```csv\nn,k,expected\n3,2,16.0\n```\n")
    assert read_cases(load_problem("kings"), path) == [Case((3, 2), 16)]


def test_cases_hold_the_variants_and_count_rows(tmp_path):
    (path := tmp_path / "cases.csv").write_text("words,expected\n[11],3\n[7],4\n")
    done = cli("check", "popcount", "--cases", path, "--json")
    assert done.returncode == 1
    assert {(r["verdict"], r["expected"], r["got"], r["cases"]) for r in json.loads(done.stdout)} == {
        ("wrong", 4, 3, 1)
    }


def test_solver_takes_arrays_and_keywords_and_validates():
    assert solver("Unique_Paths")(np.array(GRID, bool)) == solver("unique-paths", "NUMBA-ROW")(grid=GRID) == 1
    assert solver("popcount", "clear_lowest")(np.array([2**64 - 1], np.uint64)) == 64
    assert solver("kings")(np.int64(3), k=2) == 16
    assert (solver("kings")(0, 0), solver("kings")(10**9, 10**20), solver("can-i-win")(0, 1)) == (1, 0, False)
    for bad in (3.0, "3", True, -1, None):
        with pytest.raises(ValueError, match="n must"):
            solver("kings")(bad, 2)
    with pytest.raises(OutOfRange, match="would need"):
        solver("can-i-win")(60, 1500)


def test_a_judges_input_whose_lines_are_cut_elsewhere_is_refused():
    partition, notes = load_problem("partition"), []
    with pytest.raises(ValueError, match="k = 1, but its lines are cut elsewhere"):
        read_input(partition, "4\n1 2 3 5\n2\n")
    assert read_input(partition, "3 1\n2 5 2\n", notes.append) == ([2, 5, 2], 1) and not notes
    assert (
        read_input(partition, "3\n1\n2\n5\n2", notes.append) == ([2, 5, 2], 1) and "nums = [2,5,2], k = 1" in notes[0]
    )


@pytest.mark.parametrize(
    ("problem", "text", "blames_counts"),
    [
        ("partition", "3 2\n1 2 3 4\n", True),
        ("partition", "5 2\r\n1 2 3 4\r\n", True),
        ("partition", "3 0\n1 2 3\n", True),
        ("tsp", "3\n0 1 2\n1 0 2\n1 2\n", True),
        ("tsp", "0 1 2\n1 0 2\n", False),
        ("partition", "3 2\n1 x 3\n", False),
        ("kings", "3\n2 1\n", False),
    ],
)
def test_a_wrong_count_in_a_judges_input_is_named(problem, text, blames_counts):
    with pytest.raises(BadInput) as raised:
        parse(problem, text)
    assert ("a count is wrong" in str(raised.value)) == blames_counts


def test_a_header_above_a_list_of_strings_is_no_item_unless_it_could_be_one():
    assert parse("all-keys", "grid\n@...a\n") == (["@...a"],)
    with pytest.raises(ValueError, match="with 'grid' as a header, or with it as an item"):
        parse("all-keys", "grid\n@..a\n")
