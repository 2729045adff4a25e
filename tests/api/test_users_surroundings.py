"""A function runs in its worker as it does in the caller's process."""

import decimal
import os
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from conftest import write_files

import maskbench

LIMIT = 50
EMPTY = object()
LOCK = threading.Lock()


@pytest.fixture(autouse=True)
def few_cases(monkeypatch, spending):
    spending(most_sets=3)
    monkeypatch.setattr("maskbench.checking.cases.generated._CASES_AT_SMALL_SIZES", (2,) * 8)


def answers(function, expected, generate=lambda size, rng: size, sizes=(2,), **options):
    """Require that the function gives this in a worker."""
    maskbench.assert_agree([function], reference=lambda *args: expected, generate=generate, sizes=sizes, **options)


def test_threads_are_the_users_unless_they_are_set(monkeypatch):
    def settings(size):
        return [os.environ.get(name) for name in ("OMP_NUM_THREADS", "POLARS_MAX_THREADS", "NUMBA_NUM_THREADS")]

    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    answers(settings, ["3", None, None])
    answers(settings, ["2", "2", "2"], threads=2)
    options = {"generate": lambda size, rng: size, "sizes": [2]}
    assert "with OMP_NUM_THREADS=3" in str(maskbench.compare([abs, int], **options))
    assert "every library was set to 1" in str(maskbench.compare([abs, int], threads=1, **options))


def test_the_recursion_limit_is_the_users():
    def depth(size):
        return size and 1 + depth(size - 1)

    options = {"reference": abs, "generate": lambda size, rng: size, "sizes": [3000]}
    with pytest.raises(AssertionError, match=r"(?s)(?=.*RecursionError)(?=.*sys.setrecursionlimit)"):
        maskbench.assert_agree([depth], **options)
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(4000)
    try:
        maskbench.assert_agree([depth], **options)
    finally:
        sys.setrecursionlimit(usual)


def test_arrays_keep_their_strides_and_what_they_share():
    def generate(size, rng):
        whole = np.arange(12.0)
        return whole[::-2], {"frozen": np.broadcast_to(whole[:1], 3)}, whole

    def layout(strided, holder, whole):
        frozen = holder["frozen"]
        return (
            strided.strides,
            strided.tolist(),
            frozen.strides,
            frozen.flags.writeable,
            np.shares_memory(strided, whole),
        )

    answers(layout, layout(*generate(1, None)), generate)


def test_the_settings_of_decimal_and_numpy():
    def settings(size):
        return str(decimal.Decimal(2) / 3), np.geterr()["divide"]

    with decimal.localcontext(prec=3, rounding=decimal.ROUND_DOWN), np.errstate(divide="raise"):
        answers(settings, ("0.666", "raise"))


def test_a_query_sees_its_global():
    answers(lambda size: len(pd.DataFrame({"x": range(60)}).query("x > @LIMIT")), 9)


def test_a_test_whose_global_cannot_be_copied_is_imported():
    answers(lambda size: LOCK.locked(), False)


@pytest.mark.slow
def test_quantities_belong_to_the_callers_registry():
    import pint

    units = pint.UnitRegistry()
    answers(lambda length: length + 1 * units.m, 1.001 * units.km, lambda size, rng: 1 * units.km)


def test_a_scripts_marker_is_one_object():
    answers(lambda slots: [slot is EMPTY for slot in slots], [True, False], lambda size, rng: [EMPTY, object()])
    answers(lambda size: EMPTY, EMPTY)
    with pytest.raises(AssertionError, match="wrong"):
        answers(lambda size: object(), EMPTY)


LIBRARY = """
    import settings, threading
    EMPTY, NOTHING, LOCK, SCALE, SEEN = object(), [], threading.Lock(), 1, {}
    class Table:
        def __init__(self, size): self.slots = [EMPTY] * size
        def get(self, default=NOTHING): return default
        extra = 0
        def scaled(self, value): return SCALE * value + self.extra + settings.EXTRA
    def free(table):
        with LOCK:
            return table.scaled(sum(slot is EMPTY for slot in table.slots)) * (table.get() is NOTHING)
    def counter():
        return lambda table: free(table) * SEEN["factor"]
"""
SCRIPT = """
    import pathlib, maskbench, tables
    from tables import NOTHING, Table
    tables.SCALE, tables.SEEN["factor"] = 3, 1
    Table.extra, tables.settings.EXTRA, OWN = 5, 2, object()
    pathlib.Path("tables.py").write_text(pathlib.Path("tables.py").read_text().replace("is EMPTY", "is None"))
    functions = [tables.free, tables.counter(), lambda table: tables.free(table) * (table.get() is NOTHING)]
    generate = lambda size, rng: Table(size)
    maskbench.assert_agree(functions, reference=lambda table: 3 * len(table.slots) + 7, generate=generate, sizes=[2])
    maskbench.assert_agree([lambda x: x is OWN, lambda x: True], generate=lambda size, rng: OWN, sizes=[1])
"""


def test_a_module_is_one_thing_and_is_as_the_caller_has_it(tmp_path):
    write_files(tmp_path, {"tables.py": LIBRARY, "settings.py": "EXTRA = 0", "script.py": SCRIPT})
    done = subprocess.run([sys.executable, "-B", "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_a_numba_function_that_goes_parallel_only_on_long_inputs():
    import numba

    @numba.njit(parallel=True)
    def total(size):
        found = 0
        if size > 2:
            for _ in numba.prange(size):
                found += 1
        return max(found, size)

    maskbench.assert_agree([total], reference=abs, generate=lambda size, rng: size, sizes=[50])
