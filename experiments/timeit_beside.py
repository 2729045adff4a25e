# mypy: ignore-errors
"""Do the times of repeated calls agree with timeit's, on functions from real libraries?

python experiments/timeit_beside.py

The machine's speed can double within a second. So timeit is run by a rival in the same race, which takes turns with the
function on one core, and writes its figures to a file. The median of three races is shown.
"""

import difflib
import json
import re
import tempfile
import textwrap
import timeit
from pathlib import Path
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


def by_both(function, args):
    with tempfile.TemporaryDirectory() as scratch:
        figures = Path(scratch, "figures")

        def with_timeit(*given):
            names = {f"arg{index}": each for index, each in enumerate(given)}
            timer = timeit.Timer(f"function({', '.join(names)})", globals={"function": function, **names})
            count = max(1, int(0.002 * 10 / timer.timeit(10)))
            with figures.open("a") as file:
                print(timer.timeit(count) / count, file=file)
            return function(*given)

        result = maskbench.compare({"plain": function, "timeit": with_timeit}, inputs=[tuple(args)])
        [ours] = (row["repeated_seconds"] for row in result.rows() if row["name"] == "plain")
        return ours, median(map(float, figures.read_text().split()[-20:]))


if __name__ == "__main__":
    print("| call | maskbench | timeit | ratio |")
    for name, call in CALLS.items():
        ours, theirs = sorted((by_both(*call) for _ in range(3)), key=lambda pair: pair[0] / pair[1])[1]
        print(f"| {name} | {duration(ours)} | {duration(theirs)} | {ours / theirs:.2f} |", flush=True)
