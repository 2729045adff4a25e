"""What a program prints is read as the answer that it stands for."""

import pytest

from maskbench.contract import Boolean, Integer, ListOf, Text
from maskbench.problems.loaded import LoadedProblem
from maskbench.reading.printed import parse_output

ROWS, WORDS = ListOf(ListOf(Integer())), ListOf(Text())


def is_right(kind, printed, expected):
    return LoadedProblem(title="", parameters=(), answer=kind, workloads={}).is_right(
        (), parse_output(kind, printed), expected
    )


@pytest.mark.parametrize(
    ("kind", "expected", "right", "wrong"),
    [
        (ROWS, [[], [1]], ["[[],[1]]", "[[], [1]]\n", "\n1\n", "\r\n1 \r\n", "[]\n[1]\n"], ["1\n", "1\n\n", "[[1]]"]),
        (ROWS, [[1], []], ["1\n\n"], ["1\n", "\n1\n"]),
        (ROWS, [[1, 2], [3]], ["1 2\n3", "\n1 2\n3\n\n", "[1, 2]\n[3]", "[(1, 2), (3,)]"], ["1 2 3", "1\n2 3"]),
        (ROWS, [[]], ["\n", "[[]]"], ["", "[]"]),
        (ROWS, [], ["", "\n", "[]"], ["[[]]"]),
        (WORDS, ["hello world"], ["hello world\n", '["hello world"]', "['hello world']"], ["hello\nworld", "hello"]),
        (WORDS, ["a", "b"], ["a b", "a\nb\n", "['a', 'b']"], ['["a b"]', "ab"]),
        (WORDS, ["", " a"], ["\n a\n"], ["a\n"]),
        (WORDS, ["[]", "[[]]"], ["[]\n[[]]\n", "[] [[]]"], ["[]"]),
        (ListOf(WORDS), [["a b"], []], ["[['a b'], []]", "['a b']\n[]"], ["a b\n\n"]),
        (ListOf(Boolean()), [True, False], ["[True, False]", "true false", "1\n0"], ["[True]"]),
        (Text(), " a ", [" a \n"], ["a\n"]),
        (Integer(), 3, ["3", " 3.0\n"], ["3 3", "[3]", ""]),
    ],
)
def test_readings(kind, expected, right, wrong):
    assert [printed for printed in (*right, *wrong) if is_right(kind, printed, expected)] == right
