# mypy: ignore-errors
"""Does remembered work ever win a race? Each pair does the same work, so it should tie or have no rank.

python experiments/remembering.py [NAME...]
"""

import functools
import pickle
import re
import sys
import tempfile
import time
from pathlib import Path

import maskbench

FOLDER = Path(tempfile.gettempdir(), "maskbench-remembering")


def numbers(size, rng):
    return (tuple(rng.randrange(1000) for _ in range(size)),)


def work(items):
    return sum(item * item % 7 for item in items)


def filled_dict():
    memo = {}

    def remembering(items):
        if items not in memo:
            memo[items] = work(items)
        return memo[items]

    remembering(tuple(range(2000)))
    return remembering, work, lambda size, rng: (tuple(range(size)),)


def on_a_class():
    class Worker:
        memo = {}  # noqa: RUF012

        def run(self, items):
            if items not in self.memo:
                self.memo[items] = work(items)
            return self.memo[items]

    return lambda items: Worker().run(items), work, numbers


def in_a_file():
    FOLDER.mkdir(exist_ok=True)

    def remembering(items):
        if not (file := FOLDER / f"{hash(items)}.pickle").exists():
            file.write_bytes(pickle.dumps(work(items * 20)))
        return pickle.loads(file.read_bytes())

    return remembering, lambda items: work(items * 20), numbers


def in_a_library():
    def purging(pattern):
        re.purge()
        return re.compile(pattern).groups

    def patterns(size, rng):
        return "|".join(f"({rng.randrange(10**6)})" for _ in range(1 + size // 200))

    return lambda pattern: re.compile(pattern).groups, purging, patterns


def shared_subproblems():
    @functools.cache
    def steps(n):
        return n and (steps(n - 1) + n) % 97

    def afresh(n):
        @functools.cache
        def steps(n):
            return n and (steps(n - 1) + n) % 97

        return steps(n)

    return steps, afresh, lambda size, rng: size // 5


def round_a_built_in():
    cached = functools.cache(sum)
    return lambda items: cached(items), lambda items: hash(items) * 0 + sum(items), numbers


def on_its_argument():
    class Bag:
        def __init__(self, items):
            self.items = items

        @functools.cached_property
        def total(self):
            return work(self.items)

    return lambda bag: bag.total, lambda bag: work(bag.items), lambda size, rng: Bag(*numbers(size, rng))


def sorted_in_place():
    return list.sort, sorted, lambda size, rng: [rng.random() for _ in range(size)]


def an_import_inside():
    def importing(items):
        import fractions  # noqa: F401

        return work(items)

    return importing, work, numbers


def numba_in_a_module():
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "kernels.py").write_text("import numba\n@numba.njit\ndef total(a): return (a * a % 7).sum()")
    sys.path.append(str(FOLDER))
    import kernels
    import numpy as np

    return lambda array: kernels.total(array), kernels.total, lambda size, rng: np.arange(10 * size)


def a_lazy_array():
    import dask.array

    def lazy(items):
        return dask.array.from_array(items, chunks=len(items)).cumsum(0)

    return lazy, lambda items: lazy(items).compute(), numbers


def a_generator():
    return lambda items: map(str, items), lambda items: list(map(str, items)), numbers


PAIRS = (
    *(filled_dict, on_a_class, in_a_file, in_a_library, shared_subproblems, round_a_built_in, on_its_argument),
    *(sorted_in_place, an_import_inside, numba_in_a_module, a_lazy_array, a_generator),
)


def main(names):
    print("| one side | its time over the other's | the same for repeated calls | seconds |")
    for make in (each for each in PAIRS if not names or each.__name__ in names):
        one, other, generate = make()
        start = time.monotonic()
        result = maskbench.compare({"one": one, "other": other}, generate=generate, sizes=[2000])
        try:
            ratios = [f"{result.versus('one', 'other', calls=calls).ratio:.2f}" for calls in ("first", "repeated")]
        except ValueError as error:
            ratios = [str(error), ""]
        print("|", " | ".join([make.__name__, *ratios, f"{time.monotonic() - start:.1f}"]), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
