"""The forms in which `solve tsp --input` takes its costs."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maskbench.loading.problem_files import load_problem
from maskbench.reading.inputs import read_input
from maskbench.text.errors import BadInput

TSP = load_problem("tsp")
COSTS = [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]


def explicit(form, weights, cities=4):
    header = f"NAME : toy\nTYPE: TSP\nDIMENSION: {cities}\nEDGE_WEIGHT_TYPE : EXPLICIT\nEDGE_WEIGHT_FORMAT: {form} \n"
    return f"{header}EDGE_WEIGHT_SECTION\n{weights}\nDISPLAY_DATA_SECTION\n1 0.5 0.5\nEOF\n"


def points(kind, *lines):
    return f"DIMENSION: {len(lines)}\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n" + "\n".join(lines)


@pytest.mark.parametrize(
    ("form", "weights"),
    [
        ("FULL_MATRIX", "9999 1 2 3 1 9999\n4 5 2 4 9999 6 3 5 6 9999"),
        ("UPPER_ROW", "1 2 3\n4 5\n6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4\n0 3 5 6 0"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
    ],
)
def test_every_weight_format(form, weights):
    assert read_input(TSP, explicit(form, weights)) == (COSTS,)


@pytest.mark.parametrize(
    ("kind", "a", "b", "distance"),
    [
        ("EUC_2D", "0 0", "1 1", 1),
        ("EUC_2D", "0 0", "1.5e+00 2", 3),  # 2.5 rounds up, and not to even
        ("CEIL_2D", "0 0", "1 1", 2),
        ("CEIL_2D", "0 0", "-3 4", 5),
        ("ATT", "0 0", "10 0", 4),
        ("ATT", "0 0", "10 30", 10),
        ("GEO", "0.00 0.00", "0.00 1.00", 112),  # a degree of the equator is 111.3 km
        ("GEO", "0.00 0.00", "0.00 0.59", 110),  # 59 minutes, which rounded degrees would make 19
        ("GEO", "-0.30 5.00", "0.30 5.00", 112),
    ],
)
def test_distances(kind, a, b, distance):
    assert read_input(TSP, points(kind, f" 2 {b}", f"1\t{a}")) == ([[0, distance], [distance, 0]],)


@pytest.mark.parametrize("text", ["[[0,1],[2,0]]", "0 1\n2 0", "2\n0 1\n2 0\n", "2 0 1 2 0", "0,1\r\n2,0\r\n"])
def test_a_matrix_and_the_judges_form(text):
    assert read_input(TSP, text) == ([[0, 1], [2, 0]],)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (explicit("UPPER_ROW", "1 2 3 4 5"), "should hold 6 numbers for this DIMENSION, and holds 5"),
        (explicit("UPPER_ROW", "1 2 3 4 5 6 7"), "holds more"),
        (explicit("UPPER_ROW", "1 2 3 4 5 6.5"), "6.5"),
        (explicit("FUNCTION", "1"), "EDGE_WEIGHT_FORMAT must be one of"),
        (explicit("UPPER_ROW", "1", 10**9), "DIMENSION"),
        (explicit("UPPER_ROW", "1").replace("TYPE: TSP", "TYPE: CVRP"), "only TSP and ATSP"),
        (points("MAN_2D", "1 0 0"), "EDGE_WEIGHT_TYPE must be one of"),
        (points("EUC_2D", "1 0 0", "1 3 4"), "same city number"),
        (points("EUC_2D", "1 0 0", "2 nan 4"), "'nan'"),
        ("0 1 2\n1 0 3", "square"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_input(TSP, text)


@given(st.integers(1, 7), st.data())
def test_any_matrix_survives_any_wrapping(cities, data):
    costs = [[0 if a == b else data.draw(st.integers(-(10**9), 10**9)) for b in range(cities)] for a in range(cities)]
    gaps = st.sampled_from([" ", "\n", "\t", "  \r\n ", "\n\n"])
    weights = "".join(f"{cost}{data.draw(gaps)}" for row in costs for cost in row)
    assert read_input(TSP, explicit("FULL_MATRIX", weights, cities)) == (costs,)


@given(st.sampled_from([explicit("UPPER_ROW", "1 2 3 4 5 6"), points("GEO", "1 0 0", "2 3 4")]), st.data())
def test_a_damaged_file_is_read_or_refused(text, data):
    start, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 12))
    with suppress(BadInput):
        [costs] = read_input(
            TSP, text[:start] + data.draw(st.text("019-.e: \nE_", max_size=6)) + text[start + length :]
        )
        assert all(len(row) == len(costs) and all(type(cost) is int for cost in row) for row in costs)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("EDGE_DATA_FORMAT: EDGE_LIST\nEDGE_DATA_SECTION\n1 2\n-1", "only roads"),
        ("DEPOT_SECTION\n1\n-1", "vehicles"),
        ("NODE_COORD_TYPE: THREED_COORDS", "must be TWOD_COORDS"),
        ("EDGE_WEIGHT_SECTION\n7", "not EXPLICIT"),
        ("PENALTY_SECTION\n1 7", "no keyword"),
    ],
)
def test_nothing_that_bears_on_the_costs_is_ignored(extra, cause):
    text = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n"
    assert read_input(load_problem("tsp"), text) == ([[0, 5], [5, 0]],)
    with pytest.raises(ValueError, match=cause):
        read_input(load_problem("tsp"), text + extra)
