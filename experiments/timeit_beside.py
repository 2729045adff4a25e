# mypy: ignore-errors
"""Do the times of repeated calls agree with timeit's, on functions from real libraries?

python experiments/timeit_beside.py

The machine's speed drifts, so each function is timed by both tools in turn, five times, and each tool's least is shown.
"""

import difflib
import json
import re
import textwrap
import timeit
from statistics import median

import networkx as nx
import numpy as np
import pandas as pd
from packaging.specifiers import SpecifierSet
from packaging.version import Version
from pygments.lexers import PythonLexer

import maskbench
from maskbench.text.wording import duration

TEXT = "def total(items):\n    return sum(item * 2 for item in items)\n" * 5
WANTED = SpecifierSet(">=1.2,!=1.5,<3")
CALLS = {
    "len": (len, [TEXT]),
    "textwrap.wrap": (textwrap.wrap, [TEXT]),
    "re.findall": (re.findall, ["[a-z]+s", TEXT]),
    "json.dumps": (json.dumps, [{str(key): [key, key / 7] for key in range(50)}]),
    "difflib.get_close_matches": (difflib.get_close_matches, ["totl", TEXT.split()]),
    "packaging's Version": (Version, ["1.4.2rc1.post3"]),
    "packaging's SpecifierSet.contains": (WANTED.contains, ["1.4.2"]),
    "Pygments' lexer": (lambda text: list(PythonLexer().get_tokens(text)), [TEXT]),
    "numpy.linalg.det": (np.linalg.det, [np.random.default_rng(0).random((20, 20))]),
    "pandas' Series.value_counts": (pd.Series.value_counts, [pd.Series(np.arange(1000) % 7)]),
    "networkx.dijkstra_path_length": (nx.dijkstra_path_length, [nx.grid_2d_graph(12, 12), (0, 0), (11, 11)]),
}


def by_maskbench(function, args):
    result = maskbench.compare([function], reference=function, generate=lambda size, rng: tuple(args), sizes=[1])
    return result.rows()[0]["repeated_seconds"]


def by_timeit(function, args):
    names = {f"arg{index}": each for index, each in enumerate(args)}
    timer = timeit.Timer(f"function({', '.join(names)})", globals={"function": function, **names})
    count = max(1, int(0.02 * 20 / timer.timeit(20)))
    return median(timer.repeat(7, count)) / count


if __name__ == "__main__":
    print("| call | maskbench | timeit | ratio |")
    for name, call in CALLS.items():
        pairs = [(by_maskbench(*call), by_timeit(*call)) for _ in range(5)]
        ours, theirs = map(min, zip(*pairs, strict=True))
        print(f"| {name} | {duration(ours)} | {duration(theirs)} | {ours / theirs:.2f} |", flush=True)
