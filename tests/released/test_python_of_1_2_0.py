"""The Python names that the docs of 1.2.0 show, and their listings."""

import math

import numpy as np
import pytest
from released import FIXTURES, listings, python

import maskbench


def numbers(size, rng):
    return ([rng.randrange(100) for _ in range(size)],)


def slowly(items):
    return sum(sum(items) for _ in range(2000)) // 2000


def test_compare(tmp_path):
    functions = {"quick": sum, "slow": slowly, "wrong": len}
    result = maskbench.compare(
        functions, generate=numbers, sizes=(5, 50), reference=lambda items: slowly(items), accepts=None, timeout=10
    )
    assert isinstance(result, maskbench.Result) and "quick" in str(result) and "<table" in result._repr_html_()
    rows = {row["name"]: row for row in result.rows() if row["size"] == 50}
    assert [rows[name]["status"] for name in functions] == ["ok", "ok", "wrong"]
    assert (rows["quick"]["ratio"], rows["wrong"]["ratio"], rows["wrong"]["seconds"]) == (1, None, None)
    assert {"problem", "workload", "low", "high", "memory"} <= set(rows["slow"])
    ratio, low, high, ruling = compared = result.versus("slow", "quick", problem=None, workload=None)
    assert isinstance(compared, maskbench.Comparison) and 1 < low <= ratio <= high and ruling == "slower"
    assert (compared.ratio, compared.low, compared.high, compared.ruling) == (ratio, low, high, ruling)
    with pytest.raises(ValueError, match="wrong"):
        result.versus("wrong", "quick")
    assert result.write(tmp_path, force=False) == tmp_path / "index.html"
    assert maskbench.load(tmp_path).rows() == maskbench.load(str(tmp_path / "results.json")).rows() == result.rows()


def test_assert_agree():
    assert maskbench.assert_agree([sum, slowly], generate=numbers, sizes=[5]) is None
    with pytest.raises(AssertionError, match="min"):
        maskbench.assert_agree([min], generate=numbers, sizes=[5], reference=max)
    with pytest.raises(ValueError, match="sizes"):
        maskbench.assert_agree([sum, slowly], generate=numbers, sizes=[5, 2])


def test_accepts_is_given_only_what_is_not_equal():
    def accepts(args, got, expected):
        assert type(args) is tuple and type(got) is tuple and type(expected) is tuple
        return math.isclose(got[0], expected[0], abs_tol=0.5)

    def near(by):
        return lambda items: (sum(items) + by,)

    options = {"generate": numbers, "sizes": [5], "reference": near(0), "accepts": accepts}
    maskbench.assert_agree([near(0.25)], **options)
    with pytest.raises(AssertionError):
        maskbench.assert_agree([near(0.75)], **options)
    only_itself = {**options, "accepts": lambda args, got, expected: got == expected}
    with pytest.raises(AssertionError):
        maskbench.assert_agree([near(1e-11)], **only_itself)


def test_results_of_version_2_keep_their_figures():
    result = maskbench.load(FIXTURES / "results-v2.json")
    assert result.versus("rolling_row", "cython_row").ratio == pytest.approx(23.445468)


def test_solver_takes_a_path(tmp_path):
    problem = "SIZES = (2,)\ndef reference(n: int) -> int: return 2 * n\ndef generate(size, rng): return (size,)\n"
    (tmp_path / "double.py").write_text(problem)
    assert maskbench.solver(str(tmp_path / "double.py"))(n=4) == 8


@pytest.mark.parametrize("listing", [*listings("README.md"), *listings("python.md")], ids=range(4))
def test_each_python_listing_runs(tmp_path, listing):
    (tmp_path / "example.py").write_text(listing)
    done = python(*(["-m", "pytest"] if "def test_" in listing else []), "example.py", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_result_plots_profiles_and_lists_crossovers(tmp_path):
    def by_loop(items):
        return sum(item for item in items)

    result = maskbench.compare([sum, by_loop], generate=numbers, sizes=(10, 2000), budget=3, progress=False)
    assert all({"faster_below", "faster_above", "low", "high"} <= set(each) for each in result.crossovers())
    assert result.plot().save(tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    why = result.why("by_loop", size=2000)
    assert why.size == 2000 and why.findings and "for item in items" in why.lines[0].text
    assert why.lines[0].file and why.lines[0].number and why.lines[0].runs and why.lines[0].share > 0
    assert maskbench.load(result.write(tmp_path / "out").parent).why("by_loop").size == 2000


def test_the_rules_for_answers():
    def agree(*functions, **rule):
        maskbench.assert_agree(functions, generate=numbers, sizes=(5,), **rule)

    agree(sorted, list.sort, np.sort, lambda items: iter(sorted(items)), lambda items: tuple(sorted(items)))
    agree(lambda items: sum(items) + 0.5, lambda items: (sum(items) + 0.5) * (1 + 1e-12))
    agree(lambda items: math.nan, lambda items: math.inf - math.inf)
    agree(lambda items: 1.0, lambda items: 1.01, tolerance=0.1)
    agree(sorted, list, equal=lambda got, expected: sorted(got) == sorted(expected))
    with pytest.raises(AssertionError) as raised:
        agree(lambda items: 2**60 + 1, lambda items: float(2**60))
    assert type(raised.value.input) is tuple and type(raised.value.input[0]) is list
