"""When two answers are the same: each row of the table in docs/python.md, both ways round."""

import array
import copy
import datetime
import enum
import io
from collections import Counter, OrderedDict, deque
from dataclasses import dataclass, field
from decimal import Decimal
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import networkx as nx
import numpy as np
import pandas as pd
import pint
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from maskbench.comparing import difference_between
from maskbench.comparing.tolerance import Printed, Single

NAN, INF = float("nan"), float("inf")
EMPTY, DELETED = object(), object()
TOKYO = pd.to_datetime([1_700_000_000], unit="s", utc=True).as_unit("us").tz_convert("Asia/Tokyo")
AUTUMN = datetime.datetime(2021, 11, 7, 1, 30, tzinfo=ZoneInfo("America/New_York"))  # an hour that comes twice
UNITS = pint.get_application_registry()
Colour = enum.Enum("Colour", "RED BLUE")


@dataclass
class Box:
    inside: object
    label: str = field(default="", compare=False)


@dataclass
class Crate:
    inside: object


class Holder:
    def __init__(self, **attributes):
        vars(self).update(attributes)


class Raising:
    def __eq__(self, other):
        raise TypeError("no")


def ring(length, last):
    nodes = [Holder(value=last if place == length - 1 else 0) for place in range(length)]
    for place, node in enumerate(nodes):
        node.next = {nodes[(place + 1) % length]}
    return nodes[0]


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
        (Single(0.10001), 0.100011),
        (Printed(0.333333), 1 / 3),
        (Printed(0.0), 4e-7),
        ([1.0, 1e-13], [1.0, 0.0]),
        ([1.0, 1e-13], [1.0, 0]),
        ([0.1 * n for n in range(2000)], [n / 10 for n in range(2000)]),
        (np.array([[1.0, 2.0], [1e-13, 0]]), [[1, 2], [0, 0]]),
        (np.array([NAN, INF, 1e-13]), np.array([NAN, INF, 0])),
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
        (pl.Series([1.0, None]), pd.Series([1.0, NAN])),
        (pl.DataFrame({"a": ["x", None], "b": [1, None]}), pd.DataFrame({"a": ["x", None], "b": [1, None]})),
        (pl.Series([1, None]), pa.array([1, None])),
        (pl.Series([1.0, None]), np.array([1.0, NAN])),
        (pa.table({"a": [NAN, 0.3]}), pa.table({"a": [NAN, 0.1 + 0.2]})),
        (pa.table({"a": [1], "b": [[NAN]]}), pl.DataFrame({"a": [1], "b": [[NAN]]})),
        (pl.Series([2**100], dtype=pl.Int128), [2**100]),
        (pl.DataFrame({"a": [1, 2], "b": [3, 4]}), [(1, 3), (2, 4)]),
        (pd.Series(TOKYO), pl.Series(TOKYO.tz_convert("UTC"))),
        (pd.Series(TOKYO), [TOKYO[0].to_pydatetime()]),
        (pd.Series([pd.NaT]), np.array(["NaT"], "datetime64[s]")),
        (pd.NaT, np.datetime64("NaT", "s")),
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
    "objects with no ==": [
        (Holder(a=0.3, _b=[1]), Holder(a=0.1 + 0.2, _b=[1])),
        ({Holder(a=1), Holder(a=2)}, {Holder(a=2), Holder(a=1)}),
        (ring(50, 0), ring(50, 0)),
        (nx.path_graph(3), nx.Graph([(2, 1), (1, 0)])),
        (io.StringIO("a"), io.StringIO("a")),
    ],
    "quantities": [(1 * UNITS.km, 1000 * UNITS.m), (np.ones(2) * UNITS.m, [1 * UNITS.m, 100 * UNITS.cm])],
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
        (pd.Series(TOKYO), pd.Series(TOKYO.tz_convert(None))),
        (pd.Series(TOKYO), pd.Series(TOKYO.tz_localize(None))),
        (pl.Series(TOKYO), pl.Series(TOKYO.tz_convert(None))),
        (pa.array(TOKYO), TOKYO.tz_convert(None).to_numpy()),
        (pl.Series([1], dtype=pl.Datetime("ns")), pl.Series([2], dtype=pl.Datetime("ns"))),
        (pl.Series([1]).cast(pl.Time), pl.Series([2]).cast(pl.Time)),
        (pl.Series([AUTUMN.astimezone(datetime.UTC)]), pd.Series([AUTUMN.replace(fold=1)])),
        (pl.Series([2**100], dtype=pl.Int128), pl.Series([2**100 + 1], dtype=pl.Int128)),
        (pd.Series([None, 1.0]), pl.Series([0.0, 1.0])),
        (pa.array([None, 1.0]), pa.array([NAN, 1.0])),
        (pd.NaT, np.datetime64("2020")),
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
        ([Holder(_a=1), 1], [Holder(_a=2), 2]),
    ],
    "anything else": [(Decimal(1), Decimal(2)), (Colour.RED, Colour.BLUE), (datetime.date.min, None)],
    "times": [(AUTUMN, AUTUMN.replace(fold=1)), (AUTUMN, AUTUMN.replace(tzinfo=None))],
    "objects with no ==": [
        (Holder(a=1), Holder(a=2)),
        (Holder(a=1), Holder(a=1, b=1)),
        (Holder(), None),
        (EMPTY, DELETED),
        (ring(50, 0), ring(50, 1)),
        (nx.path_graph(3), nx.cycle_graph(3)),
        (nx.Graph([(0, 1, {"weight": 1})]), nx.Graph([(0, 1, {"weight": 2})])),
        (io.StringIO("a"), io.StringIO("b")),
    ],
    "quantities": [(1 * UNITS.km, 1 * UNITS.m), (1 * UNITS.m, 1 * UNITS.s), (np.ones(2) * UNITS.m, np.ones(2))],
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
        (Holder(_a=1), Holder(_a=2), "._a: only the private attribute Holder._a differs: 1 against 2"),
        ({"k": [Holder()]}, {"k": [[1]]}, '["k"][0]: Holder does not define =='),
        ([Raising()], [Raising()], "[0]: comparing Raising raises TypeError: no"),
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


@pytest.mark.parametrize(
    "narrow",
    [
        lambda values: np.float32(values),
        lambda values: np.ma.array([*values, 0], "float32", mask=[0, 0, 1])[:2],
        lambda values: pd.Series(values, dtype="Float32"),
        lambda values: pd.Series(values, dtype="float32[pyarrow]"),
        lambda values: pl.Series(values, dtype=pl.Float32),
        lambda values: pa.array(values, pa.float32()),
    ],
)
def test_the_bound_comes_from_the_expected_answers_width(narrow):
    wide = np.array([1 / 3, 1.7e9 + 9000])
    assert difference_between(wide, narrow(wide.tolist())) is None
    assert difference_between(narrow(wide.tolist()), wide).is_certain


def test_a_missing_item_does_not_widen_its_column():
    third = np.float32(1 / 3)
    for expected in (pl.Series([third, None]), pa.array([third, None]), np.ma.array([third, third], mask=[0, 1])):
        assert difference_between([1 / 3, None], expected) is None


@pytest.mark.parametrize(
    ("got", "expected", "least"),
    [
        (1.0, 1.001, "0.001"),
        (np.array([1.0, 200.0]), np.array([1.000001, 200.005]), "2.5e-05"),
        ({"a": 1e-7, "b": 5.0}, {"a": 0.0, "b": 5.001}, "(0.0002, 1.1e-07)"),
        (Printed(0.33), 1 / 3, "0.0034"),
    ],
)
def test_the_least_tolerance_that_passes(got, expected, least):
    assert difference_between(got, expected).gap.tolerance == least
    assert difference_between(got, expected, eval(least)) is None
    assert difference_between(got, expected, np.multiply(eval(least), 0.9).flat[0]) is not None


@pytest.mark.parametrize(("a", "b"), [(1, 2), ([1.0, "a"], [1.1, "b"]), (NAN, 1.0), (np.ones(1), np.array([INF]))])
def test_no_tolerance_is_offered_where_none_would_pass(a, b):
    assert difference_between(a, b).gap is None


@pytest.mark.parametrize(
    ("a", "b", "text"),
    [
        ([(1, 2)], [[1, 2]], "[0]: type tuple against list"),
        ([1, 2], [True, 2], "[0]: type int against bool"),
        ({1}, {1.0}, "type int against float"),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, ".keys()[0]: 'a' against 'b'"),
        (Counter(a=1, b=0), Counter(a=1), "it has the extra key 'b'"),
        (np.float64(1), 1.0, "type numpy.float64 against float"),
        (np.int8([1]), np.int64([1]), "dtype int8 against int64"),
        (pd.Series([1], name="a"), pd.Series([1], name="b"), "name 'a' against 'b'"),
        (pd.DataFrame({"a": [1]}), pd.DataFrame({"a": [1.0]}), '["a"]: dtype int64 against float64'),
        (pd.Series([1]).rename_axis("i"), pd.Series([1]), ".index: name ['i'] against [None]"),
        (pl.DataFrame({"a": [1]}), pl.DataFrame({"a": [1.0]}), '["a"]: dtype Int64 against Float64'),
        (pd.Series(TOKYO), pd.Series(TOKYO.tz_convert("UTC")), "dtype datetime64[us, Asia/Tokyo] against"),
        (AUTUMN, AUTUMN.astimezone(datetime.UTC), "time zone 'America/New_York' against 'UTC'"),
        (Decimal("1.0"), Decimal("1.00"), "exponent -1 against -2"),
        (1 * UNITS.km, 1000 * UNITS.m, "unit 'kilometer' against 'meter'"),
        (sparse.csr_array([[1]]), sparse.coo_array([[1]]), "type csr_array against coo_array"),
    ],
)
def test_what_only_the_strict_level_tells_apart(a, b, text):
    assert difference_between(a, b) is None and difference_between(a, copy.deepcopy(a), is_strict=True) is None
    assert difference_between(a, b, is_strict=True).text.startswith(text)


class Document(dict):
    def __init__(self, **attributes):
        vars(self).update(attributes)


def test_a_container_of_ones_own_may_hold_more_than_its_items():
    assert difference_between(Document(title=1), Document(title=2)) is None
    assert difference_between(Document(title=1), Document(title=2), is_strict=True).text == ".title: 1 against 2"
    assert not difference_between(Document(_notes=1), Document(_notes=2), is_strict=True).is_certain
    assert difference_between(Document(_notes=1), Document(_index=2), is_strict=True) is None


def test_floats_keep_their_tolerance_at_the_strict_level():
    assert difference_between({0.3: [0.3]}, {0.1 + 0.2: [0.1 + 0.2]}, is_strict=True) is None
    assert difference_between(pd.Series([1], [0]), pd.Series([1]), is_strict=True) is None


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


def test_long_texts_are_shown_where_they_first_differ():
    found = difference_between("a" * 500 + "got" + "z" * 500, "a" * 500 + "owed" + "z" * 500)
    assert found.is_inside and found.text.startswith("from [486] on, 'aaaaaaaaaaaaaagotz") and "aowedz" in found.text


class Padded:
    def __init__(self, text, style=None):
        self.text, self.style = text, style

    def __eq__(self, other):
        return vars(self) == vars(other)

    def __repr__(self):
        return f"<Padded {self.text!r}>"


def test_two_values_that_differ_are_never_shown_alike():
    spaces = " " * 200
    text = difference_between([Padded(f"{spaces}word {spaces}")], [Padded(f"{spaces} word{spaces}")]).text
    assert text.startswith("[0]: in its repr, from [195] on, ") and text.count("word") == 2
    text = difference_between([Padded("word", "bold")], [Padded("word")]).text
    assert text == "[0]: <Padded 'word'> against one that looks the same, but is not equal"
