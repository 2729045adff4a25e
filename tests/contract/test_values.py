"""The value types."""

import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maskbench import solver
from maskbench.contract import Boolean, Integer, ListOf, Parameter, Text
from maskbench.contract.values import ValueType
from maskbench.loading.problem_files import load_problem
from maskbench.reading.arguments import parse_arguments
from maskbench.reading.choices import Choices
from maskbench.reading.lists import parse_value
from maskbench.reading.printed import parse_output
from maskbench.solving import solver_for
from maskbench.transport.answers import Unreadable, plain, readings_of

WORDS = ListOf(Integer(0, 2**64 - 1))
SCALARS = {Integer(): st.integers(), Boolean(): st.booleans(), Text(): st.text()}
TYPES = st.recursive(st.sampled_from(list(SCALARS)), lambda items: items.map(ListOf), max_leaves=3)


def values_of(kind):
    return st.lists(values_of(kind.item), max_size=4) if isinstance(kind, ListOf) else SCALARS[kind]


@given(st.lists(TYPES, min_size=1, max_size=3), st.data())
def test_arguments_round_trip_through_text(kinds, data):
    parameters = [Parameter(f"p{index}", kind) for index, kind in enumerate(kinds)]
    args = tuple(data.draw(values_of(kind)) for kind in kinds)
    named = ", ".join(f"{p.name} = {json.dumps(value)}" for p, value in zip(parameters, args, strict=True))
    for text in (named, "\n".join(map(json.dumps, args))):
        assert parse_arguments(parameters, text, Choices()) == args
    assert all(kind.holds(kind.validate("x", value)) for kind, value in zip(kinds, args, strict=True))


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (ListOf(Integer()), "-1, 2 -0x3", [-1, 2, -3]),
        (ListOf(Text()), "#.a\n @.. \n", ["#.a", "@.."]),
        (ListOf(Text()), "2 3\n#.a\n@..", ["#.a", "@.."]),
        (ListOf(Text()), "ab cd", ["ab", "cd"]),
        (ListOf(ListOf(Text())), "ab\ncd", [["a", "b"], ["c", "d"]]),
        (ListOf(ListOf(Integer())), "1\n2 3\n10", [[1], [2, 3], [10]]),
    ],
)
def test_bare_lists(kind, text, value):
    assert parse_value("x", kind, text) == value


def test_one_line_for_each_parameter():
    parameters = [Parameter("items", ListOf(Integer())), Parameter("k", Integer())]
    assert parse_arguments(parameters, "4 -3 2\n2\n", Choices()) == ([4, -3, 2], 2)


@pytest.mark.parametrize(
    ("kind", "printed", "answer"),
    [
        (ListOf(Integer()), "2 -1 7\n", [2, -1, 7]),
        (ListOf(Integer()), "\n", []),
        (ListOf(ListOf(Integer())), "1 2\n3 4\n", [[1, 2], [3, 4]]),
        (Text(), " yes \n", "yes"),
        (Integer(), "answer: 3", Unreadable("answer: 3")),
    ],
)
def test_printed_answers(kind, printed, answer):
    assert readings_of(parse_output(kind, printed))[0] == answer


def test_answers_become_plain_and_stay_whole():
    assert plain((np.arange(2), [np.bool_(True), 10**5000])) == [[0, 1], [True, 10**5000]]
    assert plain({1}) != "{1}"


def test_arrays_are_validated_without_a_copy():
    for dtype in (np.uint64, np.int64):
        words = np.ones(10**6, dtype)
        words.flags.writeable = False
        count = solver("popcount")
        tracemalloc.start()
        assert count(words) == 10**6 and tracemalloc.get_traced_memory()[1] < 10**5
        tracemalloc.stop()
        assert solver("popcount", "numba_instruction")(words) == 10**6


def test_a_read_only_array_reaches_numba_through_an_untyped_parameter():
    untyped = replace(load_problem("popcount"), parameters=(Parameter("words", ValueType()),), validator=None)
    words = np.ones(3, np.uint64)
    words.flags.writeable = False
    assert solver_for(untyped, "numba_instruction")(words) == 3


@pytest.mark.parametrize("array", [np.arange(6)[::2], np.array([0, 2, 4], ">u8"), np.array([0, 2, 4], np.int8)])
def test_other_layouts_are_converted(array):
    assert WORDS.validate("words", array).tolist() == [0, 2, 4] and solver("popcount")(array) == 2


@pytest.mark.parametrize(
    ("problem", "array", "cause"),
    [
        ("popcount", np.array([1, -1]), r"words\[1\] must not be negative"),
        ("popcount", np.array([1] * 2000 + [-1]), r"words\[2000\] must not be negative"),
        ("popcount", np.ones(2), "whole number"),
        ("popcount", np.ones((2, 2), int), "whole number"),
        ("popcount", np.ma.array([1, 2], mask=[0, 1]), "whole number"),
        ("unique-paths", np.array([[0, 256]]), r"grid\[0\]\[1\] must be 0 or 1"),
        ("unique-paths", np.array([[0, 0], [2, 0]]).T, r"grid\[0\]\[1\] must be 0 or 1"),
        ("unique-paths", np.array([[0] * 2000 + [2]]), r"grid\[0\]\[2000\] must be 0 or 1"),
        ("unique-paths", np.zeros((1, 4001), np.uint8), "more than 4000"),
        ("unique-paths", np.zeros((0, 3), int), "empty"),
    ],
)
def test_bad_arrays_are_refused(problem, array, cause):
    with pytest.raises(ValueError, match=cause):
        solver(problem)(array)
