"""When two answers are the same: each row of the table in docs/python.md, both ways round."""

import array
import copy
import datetime
import enum
from collections import Counter, OrderedDict, deque
from dataclasses import dataclass, field
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from maskbench.comparing import difference_between
from maskbench.comparing.tolerance import Printed, Single

NAN, INF = float("nan"), float("inf")
Colour = enum.Enum("Colour", "RED BLUE")


@dataclass
class Box:
    inside: object
    label: str = field(default="", compare=False)


@dataclass
class Crate:
    inside: object


class Opaque:
    pass


class Elementwise:
    def __eq__(self, other):
        return [True]


def chain(length, last):
    for _ in range(length):
        last = Box(last)
    return last


def times(values, unit):
    return np.array(values, f"timedelta64[{unit}]")


SAME = {
    "integers, text, booleans": [(2**70, 2**70), ("a", np.str_("a")), (True, np.True_), (3, 3.0), (3, 3 + 1e-12)],
    "floats": [
        (0.1 + 0.2, 0.3),
        (NAN, NAN),
        (INF, INF),
        (1 + 1e-12j, 1 + 0j),
        (np.float32(0.1), 0.1),
        (Single(0.10001), 0.100011),
        (Printed(0.333333), 1 / 3),
        (Printed(0.0), 4e-7),
        ([1.0, 1e-13], [1.0, 0.0]),
        ([1.0, 1e-13], [1.0, 0]),
        ([0.1 * n for n in range(2000)], [n / 10 for n in range(2000)]),
        (np.array([[1.0, 2.0], [1e-13, 0]]), [[1, 2], [0, 0]]),
        (np.array([NAN, INF, 1e-13]), np.array([NAN, INF, 0])),
        (np.float32([1, 1 / 3]), np.array([1, 1 / 3])),
    ],
    "arrays": [
        (np.arange(3), (0, 1, 2)),
        (np.arange(3), np.arange(3.0)),
        (np.eye(2), [(1, 0), np.array([0, 1])]),
        (np.array(5), 5),
        (np.zeros((0, 3)), []),
        (np.array(["a"]), np.array(["a"], object)),
        (times([1, "NaT"], "s"), times([1000, "NaT"], "ms")),
        (times([1], "s"), [datetime.timedelta(seconds=1)]),
        (np.datetime64("2020-01-02", "ns"), datetime.datetime(2020, 1, 2)),
        (np.ma.array([1, 2], mask=[0, 1]), np.ma.array([1, 9], mask=[0, 1])),
        (np.array([(1, NAN)], "i4,f8"), np.array([(1, NAN)], "i8,f8")),
        (np.array([(1, 2.5)], "i4,f8"), [(1, 2.5)]),
        (array.array("i", [1]), range(1, 2)),
    ],
    "tables": [
        (pd.Series([0.1 + 0.2, NAN], ["a", "b"]), pd.Series([0.3, NAN], ["a", "b"], name="x")),
        (pd.Series([1, None], dtype="Int64"), pd.Series([1, NAN])),
        (pd.Series([1, 2], ["a", "b"]), np.array([1, 2])),
        (pd.DataFrame({"a": [1], "b": ["x"]}), pd.DataFrame({"a": [1.0], "b": pd.Categorical(["x"])})),
        (pd.Index([1, 2]), [1, 2]),
        (pl.DataFrame({"a": [0.1 + 0.2, None]}), pl.DataFrame({"a": [0.3, None]})),
        (pl.DataFrame({"a": [1], "b": ["x"]}), pd.DataFrame({"a": [1], "b": ["x"]})),
        (sparse.csr_array([[0, 0.1 + 0.2]]), sparse.coo_matrix(([0.1, 0.2, 0], ([0, 0, 0], [1, 1, 0])))),
        (sparse.eye(2), np.eye(2)),
        (pd.NA, pd.NA),
        (pd.NaT, pd.NaT),
    ],
    "containers": [
        ({"a": np.arange(2), "b": NAN}, {"b": NAN, "a": [0, 1]}),
        ({0.1 + 0.2, (1, float("nan"))}, frozenset({0.3, (1, float("nan"))})),
        ({0.1 + 0.2: 1}, {0.3: 1}),
        (Counter(a=1, b=0), Counter(a=1)),
        (Box(np.ones(2), "a"), Box([1, 1], "b")),
        (SimpleNamespace(a=np.ones(2)), SimpleNamespace(a=np.ones(2))),
        (deque([1]), [1]),
        (chain(20_000, 0.3), chain(20_000, 0.1 + 0.2)),
    ],
    "anything else": [(Decimal("1.0"), Decimal(1)), (Decimal("nan"), Decimal("nan")), (Colour.RED, Colour.RED)],
}
DIFFERENT = {
    "integers, text, booleans": [
        (10**12, 10**12 + 1),
        (2**60 + 1, float(2**60)),
        (10**400, 1.5),
        ("a", b"a"),
        ("1", 1),
        ("ab", ["a", "b"]),
        (None, 0),
        (np.array([2**60 + 1]), np.array([2.0**60])),
        ([2**60 + 1], np.array([2.0**60])),
    ],
    "floats": [
        (1.0, 1 + 1e-8),
        (1e-13, 0.0),
        (NAN, 0.0),
        (INF, 1e308),
        (INF, -INF),
        (1j, 1.001j),
        (np.float32(1), 1.001),
        (Printed(0.3333), 1 / 3),
        ([1e18, 0.0], [1e18, 1e-6]),
        (np.array([1e18, 0]), np.array([1e18, 1e-6])),
        (np.array([INF]), np.array([1e308])),
        ({"a": 1.0, "b": 1e-13}, {"a": 1.0, "b": 0.0}),
    ],
    "arrays": [
        (np.zeros((0, 3)), np.zeros((0, 2))),
        (np.ones((2, 1)), np.ones(2)),
        (np.ones((2, 1)), [1, 1]),
        (np.ones(1), 1),
        (times([1], "ns"), times([1], "ms")),
        (times([1], "ns"), np.array([1])),
        (times([1], "M"), times([30], "D")),
        (np.array([1], "datetime64[s]"), np.array([1], "datetime64[ms]")),
        (np.ma.array([1, 2], mask=[0, 1]), np.array([1, 2])),
        (np.array([(1,)], [("a", "i4")]), np.array([(1,)], [("b", "i4")])),
    ],
    "tables": [
        (pd.Series([1, 2], ["a", "b"]), pd.Series([1, 2], ["b", "a"])),
        (pd.DataFrame({"a": [1]}), pd.DataFrame({"b": [1]})),
        (pd.DataFrame({"a": [1]}), pd.DataFrame({"a": [1]}, [5])),
        (pd.DataFrame({"a": [1]}), pd.Series([1])),
        (pd.Series(times([1], "s")), pd.Series(times([1], "ms"))),
        (pl.DataFrame({"a": [1]}), pl.DataFrame({"b": [1]})),
        (pl.Series([1.0, None]), pl.Series([1.0, NAN])),
        (pl.Series([1], dtype=pl.Duration("ms")), pl.Series([1], dtype=pl.Duration("us"))),
        (sparse.csr_array([[0, 1]]), sparse.csr_array([[1, 0]])),
        (sparse.csr_array((1, 2)), sparse.csr_array((2, 1))),
    ],
    "containers": [
        ({"a": 1}, {"a": 1, "b": 2}),
        ({1.0, 2.0}, {1.0, 2.1}),
        ({1}, [1]),
        (OrderedDict(a=1, b=2), OrderedDict(b=2, a=1)),
        (Box(1), Crate(1)),
        (chain(20_000, 1), chain(20_000, 2)),
        ([Opaque(), 1], [Opaque(), 2]),
    ],
    "anything else": [(Decimal(1), Decimal(2)), (Colour.RED, Colour.BLUE), (datetime.date.min, None)],
}


def by_row(table):
    return [pytest.param(*pair, id=f"{row} {n}") for row, pairs in table.items() for n, pair in enumerate(pairs)]


@pytest.mark.parametrize(("a", "b"), by_row(SAME))
def test_the_same(a, b):
    assert difference_between(a, b) is None and difference_between(b, a) is None


@pytest.mark.parametrize(("a", "b"), by_row(DIFFERENT))
def test_different(a, b):
    assert difference_between(a, b).is_certain and difference_between(b, a).is_certain


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        (Opaque(), Opaque(), "Opaque does not define =="),
        ({"k": [Opaque()]}, {"k": [1]}, '["k"][0]: Opaque does not define =='),
        ({Opaque()}, {Opaque()}, "Opaque does not define =="),
        (Elementwise(), Elementwise(), "== on Elementwise gives list, not a bool"),
    ],
)
def test_what_cannot_be_compared(a, b, cause):
    found = difference_between(a, b)
    assert (found.is_certain, found.text) == (False, cause)


@pytest.mark.parametrize(
    ("tolerance", "a", "b", "is_same"),
    [
        (0.0, 0.1 + 0.2, 0.3, False),
        (0.0, NAN, NAN, True),
        (0.01, 100.0, 100.5, True),
        (0.01, 1000, 1001, False),
        (0.01, 0.0, 0.001, False),
        ((0.0, 0.01), 0.0, 0.001, True),
        ((0.01, 0.0), [1.0, 0.0], [1.0, 1e-300], False),
        (1e-12, np.float32(0.1), 0.1, False),
    ],
)
def test_a_tolerance(tolerance, a, b, is_same):
    assert (difference_between(a, b, tolerance) is None) == is_same
    assert (difference_between(np.array([a]), np.array([b]), tolerance) is None) == is_same


@pytest.mark.parametrize(
    ("got", "expected", "text"),
    [
        (
            [{"price": 1.5 if n >= 3 else 1.25} for n in range(21)] + [0] * 279,
            [{"price": 1.25}] * 21 + [0] * 279,
            '[3]["price"]: 1.5 against 1.25, and 17 more of 300 differ',
        ),
        (np.eye(3), np.diag([1.0, 2, 3]), "[1, 1]: 1.0 against 2.0, and 1 more of 9 differs"),
        (Box([1]), Box([1, 2]), ".inside: length 1 against 2"),
        (pd.DataFrame({"a": [1, 2]}), pd.DataFrame({"a": [1, 3]}), '["a"][1]: 2 against 3'),
        (pd.Series([1], ["a"]), pd.Series([1], ["b"]), ".index[0]: 'a' against 'b'"),
        (sparse.csr_array([[0, 1], [2, 0]]), sparse.csr_array([[0, 1], [3, 0]]), "[1, 0]: 2 against 3"),
        ({1, 2}, {1, 3}, "it has the extra item 2, and lacks the item 3"),
    ],
)
def test_a_difference_has_a_place_and_a_size(got, expected, text):
    assert difference_between(got, expected).text == text


def test_a_value_that_holds_itself():
    a, b = [1], [1]
    a.append(a)
    b.append(b)
    assert difference_between(a, b) is None
    b[0] = 2
    assert difference_between(a, b).text == "[0]: 1 against 2"


# Each is drawn as a value and a copy of it in which one item is changed.
NUMBERS = st.one_of(
    st.integers(-(2**62), 2**62).map(lambda n: (n, n + 1)), st.floats(-99, 99).map(lambda x: (x, x + 1))
)
LEAVES = st.one_of(
    NUMBERS,
    st.text(max_size=3).map(lambda text: (text, text + "x")),
    st.sampled_from([(NAN, 0.0), (None, 0), (True, False), (INF, -INF), (1j, 2j)]),
    st.tuples(
        st.sampled_from([np.array, set, pd.Series, pl.Series, lambda row: sparse.csr_array([row])]),
        NUMBERS,
    ).map(lambda drawn: tuple(drawn[0]([number, type(number)(7e8)]) for number in drawn[1])),
)
WRAPPERS = st.sampled_from([list, tuple, deque, lambda items: dict(enumerate(items)), Box])


def nest(inner):
    def wrap(drawn):
        wrapper, before, (item, changed), after = drawn
        before, after = ([value for value, _ in each] for each in (before, after))
        return wrapper([*before, item, *after]), wrapper([*before, changed, *after])

    return st.tuples(WRAPPERS, st.lists(inner, max_size=2), inner, st.lists(inner, max_size=2)).map(wrap)


@given(st.recursive(LEAVES, nest, max_leaves=12))
def test_a_nested_value_equals_its_copy_and_no_other(values):
    value, changed = values
    assert difference_between(copy.deepcopy(value), value) is None
    assert difference_between(copy.deepcopy(changed), value).is_certain
