"""What a call does, compared at the level of rivals and strictly."""

import ctypes
import io
import json
import random
import re
import sys
import time
import warnings
from functools import cached_property

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import maskbench

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def few_cases(monkeypatch, spending):
    spending(most_sets=3)
    monkeypatch.setattr("maskbench.checking.cases.generated._CASES_AT_SMALL_SIZES", (4,) * 8)
    monkeypatch.setattr("maskbench.checking.cases.shrinking._MOST_TRIES", 20)


def numbers(size, rng):
    return ([rng.randrange(100) for _ in range(size)],)


def agree(function, reference, generate=numbers, sizes=(4,), **options):
    maskbench.assert_agree({"function": function}, reference=reference, generate=generate, sizes=sizes, **options)


def failure(*functions, **options):
    with pytest.raises(AssertionError) as caught:
        agree(*functions, **options)
    return str(caught.value)


def copy(items):
    return items[:]


STRICTLY_DIFFERENT = {
    "got (": lambda items: tuple(items),
    "only this one changes its arguments: length 0 against 1": lambda items: (items[:], items.clear())[0],
    "only this one returns an iterator": lambda items: iter(items),
    "shares a list, dict or array with argument 1": lambda items: items,
    "leaves the recursion limit changed": lambda items: sys.setrecursionlimit(5000) or items[:],
    "it prints 'here\\n' against nothing": lambda items: print("here") or items[:],
    "it prints 'from C\\n' against nothing": lambda items: ctypes.CDLL(None).puts(b"from C") and items[:],
    "gives a DeprecationWarning": lambda items: warnings.warn("old", DeprecationWarning, 1) or items[:],
}


@pytest.mark.parametrize("words", STRICTLY_DIFFERENT)
def test_what_only_the_strict_level_sees(words):
    assert words in failure(STRICTLY_DIFFERENT[words], copy, strict=True)


def test_rivals_need_only_the_same_value():
    maskbench.assert_agree(STRICTLY_DIFFERENT, reference=copy, generate=numbers, sizes=(4,))


def third(items):
    return items[2]


def test_an_exception_is_an_answer_only_if_it_is_listed():
    agree(lambda items: [*items][2], third, raises=IndexError)
    assert 'got "raised KeyError' in failure(lambda items: dict(enumerate(items))[2], third, raises=LookupError)
    assert 'expected "raised IndexError' in failure(lambda items: (items * 3)[2], third, raises=(KeyError, IndexError))
    assert re.search(r"crash(.|\n)*list its class in raises=", failure(third, lambda items: (items * 3)[2]))


def test_a_rivals_own_subclass_is_the_same_exception():
    def parse(items):
        return json.loads("0" * len(items))

    def by_hand(items):
        return 0 if len(items) == 1 else int("")

    agree(parse, by_hand, raises=ValueError)
    assert "expected raised ValueError" in failure(parse, by_hand, strict=True)


def test_an_input_that_raises_is_never_timed():
    def picky(items):
        return 1 // (items[0] > 85)

    result = maskbench.compare([picky, lambda items: picky(items)], generate=numbers, sizes=[3], raises=ArithmeticError)
    assert [row["status"] for row in result.rows()] == ["ok", "ok"] and "of them raised" in str(result)
    with pytest.raises(ValueError, match="at size 2, every input makes every function raise: IndexError"):
        maskbench.compare([third, lambda items: items[2]], generate=numbers, sizes=[2, 3], raises=IndexError)
    with pytest.raises(ValueError, match="every input makes every function raise"):
        agree(lambda items: items[9], lambda items: items[8], raises=IndexError)


def test_a_rival_that_changes_its_input_is_said_to():
    def sorting(items):
        items.sort()
        return items[0]

    lines = str(maskbench.compare([min, sorting], generate=numbers, sizes=[4])).splitlines()
    assert [line.split()[0] for line in lines if "changes its input" in line] == ["sorting"]


class Bag:
    def __init__(self, items):
        self.items = items

    @cached_property
    def total(self):
        return sum(self.items)


def test_private_and_cached_attributes_of_an_argument_are_only_named():
    def marking(bag):
        bag._seen = True
        return bag.total

    with pytest.warns(UserWarning, match=r"Bag\._seen, which is private.*Bag\.total, which"):
        agree(marking, lambda bag: sum(bag.items), lambda size, rng: Bag(*numbers(size, rng)), strict=True)


def test_a_graph_or_a_stream_that_is_changed_otherwise():
    def pruning(graph):
        graph.remove_node(0)
        return 1

    assert ".nodes: it lacks the key 0" in failure(pruning, lambda g: 1, lambda n, rng: nx.path_graph(n), strict=True)
    writers = (lambda file: file.write("a"), lambda file: file.write("b"))
    assert "its arguments afterwards" in failure(*writers, generate=lambda size, rng: io.StringIO(), strict=True)


def test_what_an_answer_shares_and_when_it_raises():
    def checked_late(items):
        yield items[2]

    rows = (lambda items: [[0]] * len(items), lambda items: [[0] for _ in items])
    assert "holds one list, dict or array in two places" in failure(*rows, strict=True)
    views = (lambda array: array[::-1], lambda array: array[::-1].copy())
    assert "with argument 1" in failure(*views, generate=lambda size, rng: np.arange(size), strict=True)
    assert "raises only when its answer is used" in failure(checked_late, lambda items: iter([items[2]]), strict=True)


def logging(items):
    print(f"{len(items)} items")
    print(f"done at {time.perf_counter()}")
    return sum(items)


def test_output_that_varies_is_left_out_and_the_rest_is_compared():
    with pytest.warns(UserWarning, match="the numbers in the printed line 'done at #', which vary"):
        agree(lambda items: logging(items), logging, strict=True)
    with pytest.warns(UserWarning, match="which vary"):
        maskbench.assert_agree([logging, lambda items: logging(items)], generate=numbers, sizes=[4], strict=True)
    assert "'2 items\\n' against '1 items\\n'" in failure(lambda items: logging([0, *items]), logging, strict=True)


def test_the_global_generators_are_seeded_alike_in_the_check_and_in_the_race():
    def drawing(items):
        import numpy

        return random.choice(items), numpy.random.random()

    result = maskbench.compare([drawing, lambda items: drawing(items)], generate=numbers, sizes=[4])
    assert [row["status"] for row in result.rows()] == ["ok", "ok"]
    assert "give accepts" in failure(min, random.choice)


def test_accepts_gets_the_objects_as_they_were_returned():
    def same_text(args, got, expected):
        return str(got) == str(expected)

    swapped = (lambda items: pd.Series([1, 2], ["a", "b"]), lambda items: pd.Series([1, 2], ["b", "a"]))
    assert "wrong" in failure(*swapped, accepts=same_text)
    agree(list.reverse, list.sort, accepts=lambda args, got, expected: sorted(got) == expected == sorted(args[0]))
    with pytest.raises(ValueError, match=r"given the answer \[\d+\] to \(\[\d+\]\), accepts raised ZeroDivisionError"):
        agree(copy, sorted, accepts=lambda *all: 1 // 0)


def test_a_failure_on_floats_gives_the_least_tolerance_for_every_case():
    def floats(size, rng):
        return np.array([rng.random() for _ in range(size)])

    functions = [lambda array: array.astype("float32").sum(), np.sum]
    with pytest.raises(AssertionError) as caught:
        maskbench.assert_agree(functions, generate=floats, sizes=[30])
    [least] = set(map(float, re.findall(r"tolerance=(\S+),", str(caught.value))))
    result = maskbench.compare(functions, generate=floats, sizes=[30], tolerance=least)
    assert 1e-8 < least < 1e-6 and [row["status"] for row in result.rows()] == ["ok", "ok"]


@pytest.mark.parametrize("option", [{"raises": IndexError()}, {"strict": "yes"}, {"threads": 0}, {"threads": 1.5}])
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} must be"):
        agree(sum, sum, **option)
