"""Functions, arguments and answers as people write them."""

import asyncio
import functools
import math
import re
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import write_files
from scipy.linalg import lapack

import maskbench
from maskbench.comparing import difference_between
from maskbench.system.saved_inputs import MOST_KEPT
from maskbench.worker.pasting import as_code

pytestmark = pytest.mark.filterwarnings("error")


def numbers(size, rng):
    return ([rng.randrange(100) for _ in range(size)],)


def floats(size, rng):
    return ([rng.random() for _ in range(size)],)


def agree(*functions, generate=numbers, sizes=(2,), **options):
    maskbench.assert_agree(functions, generate=generate, sizes=sizes, **options)


def failure(*functions, **options):
    with pytest.raises(AssertionError) as caught:
        agree(*functions, **options)
    return caught.value


class Node:
    def __init__(self, value, rest):
        self.value, self.rest = value, rest

    @functools.cached_property
    def double(self):
        return 2 * self.value

    def doubled(self, items):
        return [self.double * item for item in items]


@dataclass
class Summary:
    total: float
    parts: object


def square(item):
    return item * item


def test_lazy_answers_are_run_to_their_end():
    async def later(items):
        await asyncio.sleep(0)
        return {"squares": map(square, items)}

    async def stream(items):
        for item in items:
            yield item * item

    agree(
        later,
        lambda items: {"squares": stream(items)},
        lambda items: {"squares": (item**2 for item in items)},
        reference=lambda items: {"squares": np.array(items) ** 2},
    )


def test_a_dataclass_that_holds_arrays_and_floats_summed_in_another_order():
    method = Summary.__eq__
    agree(
        lambda items: Summary(sum(items), np.array(items)),
        lambda items: Summary(sum(reversed(items)), iter(items)),
        generate=floats,
        sizes=(50,),
    )
    failure(lambda summary: 0, reference=lambda summary: 1, generate=lambda size, rng: Summary(1, 2))
    assert Summary.__eq__ is method, "the caller's class is left as it was"


def test_every_worker_orders_a_set_of_strings_alike():
    agree(lambda items: list({str(n) for n in items}), lambda items: [*set(map(str, items))], sizes=(30,))


def test_a_function_that_works_in_place():
    agree(list.sort, sorted)
    agree(sorted, reference=list.sort)
    assert "expected [0,1], got [1,0]" in str(failure(list.reverse, reference=sorted))
    assert "expected [0,1], got [1,0]" in str(failure(lambda items: sorted(items)[::-1], reference=list.sort))
    assert "leaves its arguments as they were" in str(failure(print, lambda items: None))


def test_none_is_an_answer_where_it_is_not_the_only_one():
    assert "got null" in str(failure(lambda items: sorted(items) if len(items) > 1 else None, reference=sorted))


def test_labels_count():
    by_place, by_value = pd.Series, lambda items: pd.Series(items, items)
    assert ".index[0]: 1 against 0" in str(failure(by_value, reference=by_place))
    agree(lambda items: pl.DataFrame({"a": items}).lazy(), lambda items: pl.DataFrame({"a": items}))


def test_what_cannot_be_compared_is_not_wrong():
    def marked(node):
        node._mark = 1
        return node

    functions = (lambda items: marked(Node(sum(items), None)), lambda items: Node(int(math.fsum(items)), None))
    cause = "private attribute Node._mark differs: only one has it. Pass equal="
    assert re.search(f"(?s)unverified.*{cause}", str(failure(*functions)))
    agree(*functions, equal=lambda got, expected: type(got) is Node and got.value == expected.value)
    same_value = {"equal": lambda got, expected: got.value == expected.value}
    assert "wrong" in str(failure(lambda items: Node(0, None), reference=functions[1], **same_value))
    assert "impossible to send back" in str(failure(lambda items: threading.Lock(), reference=sum))


def test_a_tolerance():
    def rough(items):
        return sum(items) * 1.0001

    assert "wrong" in str(failure(rough, reference=sum, generate=floats))
    agree(rough, reference=sum, generate=floats, tolerance=1e-3)
    for options in ({"tolerance": -1}, {"tolerance": (1, 2, 3)}, {"tolerance": 0, "equal": math.isclose}):
        with pytest.raises(ValueError, match="tolerance"):
            agree(sum, math.fsum, **options)


def test_rounding_error_alone_is_no_fault_below_the_listed_sizes():
    def noisy(items):
        return [item - items[0] + 1e-16 for item in items]

    options = {"reference": lambda items: [item - items[0] for item in items], "generate": floats}
    with pytest.warns(UserWarning, match="only in values next to zero"):
        agree(noisy, sizes=(3,), **options)
    assert "If that is only rounding, set tolerance" in str(failure(noisy, sizes=(1,), **options))


def test_equal_must_give_an_answer():
    with pytest.raises(ValueError, match="equal returned None"):
        agree(sum, math.fsum, equal=np.testing.assert_allclose)


def test_compiled_routines_methods_and_partials():
    def matrix(size, rng):
        return np.eye(size) + np.diag([rng.random() for _ in range(size)])

    agree(np.sqrt, lambda a: a**0.5, generate=matrix)
    agree(lapack.dpotrf, lambda a: (np.linalg.cholesky(a).T, 0), generate=matrix)
    agree(Node(1, None).doubled, functools.partial(np.multiply, 2))


@pytest.mark.parametrize("method", ["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def test_a_process_pool(method):
    def pooled(items):
        with ProcessPoolExecutor(1, get_context(method)) as pool:
            return list(pool.map(square, items))

    agree(pooled, lambda items: [item**2 for item in items], generate=lambda size, rng: [size], sizes=(1,))


def test_a_linked_list_nests_deeper_than_the_recursion_limit():
    def generate(size, rng):
        head = None
        for value in range(size):
            head = Node(value, head)
        return head, (1, 2)

    def length(node, pair):
        assert type(pair) is tuple
        count = 0
        while isinstance(node, Node):
            node, count = node.rest, count + 1
        return count

    agree(length, lambda node, pair: node.value + 1, generate=generate, sizes=(30_000,))


def test_a_large_answer_is_compared_and_a_large_input_is_saved():
    def generate(size, rng):
        return np.arange(size)

    def capped(array):
        return np.minimum(array, 5_999_997) if len(array) == 6_000_000 else array

    error = failure(capped, reference=np.abs, generate=generate, sizes=(6_000_000,))
    assert "[5999998]: 5999997 against 5999998, and 1 more of 6,000,000 differs" in str(error)
    exec(str(error).partition("to paste:\n")[2], names := {})
    assert np.array_equal(names["args"][0], error.input[0]) and len(error.input[0]) == 6_000_000
    names["pathlib"].Path(re.search(r"Path\('(.*)'\)", str(error))[1]).unlink()


def test_one_that_cannot_be_sent_is_broken_and_the_others_race():
    lock = threading.Lock()
    functions = {"locked": lambda items: lock and sum(items), "sum": sum, "fsum": math.fsum}
    result = maskbench.compare(functions, generate=numbers, sizes=[2])
    assert {row["name"]: row["status"] for row in result.rows()} == {"locked": "broken", "sum": "ok", "fsum": "ok"}
    assert "cannot pickle '_thread.lock'" in str(result) and "Make that inside the function" in str(result)


SCRIPT = """
import sys
sys.path.insert(0, "vendor")
import shapes.area, shapes.make
sys.path.pop(0)
import maskbench
maskbench.assert_agree([shapes.area.area, shapes.area.locked], generate=shapes.make.generate, sizes=[2])
"""


def test_a_library_on_a_changed_path_keeps_its_own_classes(tmp_path):
    area = """
        import threading
        LOCK = threading.Lock()
        class Square:
            def __init__(self, side): self.side = side
        def area(shape): return isinstance(shape, Square) and shape.side**2
        def locked(shape):
            with LOCK: return shape.side**2
    """
    make = "from .area import Square\ndef generate(size, rng): return Square(size)"
    files = {"vendor/shapes/__init__.py": "", "vendor/shapes/area.py": area, "vendor/shapes/make.py": make}
    write_files(tmp_path, {**files, "script.py": SCRIPT})
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "value",
    [
        [1.5, float("nan"), "it's", None, (1,), {"a": {2, 1}}, set(), b"x"],
        np.float32([[0.1, 2]]),
        np.zeros((0, 3)),
        np.array([1], "timedelta64[ns]"),
        np.int8(3),
        pd.DataFrame({"a": [1.5, None], "b": ["x", "y"], "t": pd.to_datetime(["2020-01-02", None])}, ["p", "q"]),
        pd.Series([1, 2], name="n"),
        pl.DataFrame({"a": [1, None]}),
        Summary(1.0, np.ones(1)),
    ],
)
def test_an_input_can_be_pasted(value, tmp_path):
    code = as_code((value,), tmp_path)
    exec(code, names := {"Summary": Summary})
    [made] = names["args"]
    assert "pickle" not in code and difference_between(made, value, 0.0) is None
    assert (type(made), getattr(made, "dtype", None)) == (type(value), getattr(value, "dtype", None))


def test_saved_inputs_do_not_pile_up(tmp_path):
    assert len({as_code((bytes(9999),), tmp_path) for _ in range(3)}) == len(list(tmp_path.iterdir())) == 1
    for length in range(2000, 2000 + 2 * MOST_KEPT[".pickle"]):
        exec(as_code((bytes(length),), tmp_path), names := {})
        assert names["args"] == (bytes(length),)
    assert len(list(tmp_path.iterdir())) == MOST_KEPT[".pickle"]
