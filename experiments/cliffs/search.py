"""Look for inputs on which a default solver refuses, stalls or loses to a variant or an outside peer.

    python experiments/cliffs/search.py [--seed N] [--seconds S] [WORD...]

It runs each family whose name or problem holds every WORD, at each size. The default loses where another answers within
10 s and it takes over 3 times as long, plus 1 ms. So a rival is stopped as soon as it is too late for that. Every call
is made in a fork of a process that has warmed every solver, and any two answers are compared.
"""

import argparse
import importlib.util
import math
import multiprocessing
import resource
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from random import Random
from typing import Any, NamedTuple

import grids
import lists
import matrices
import numpy as np
import tours

from maskbench import OutOfRange, solver
from maskbench.contract import Args
from maskbench.contract.resources import available_memory
from maskbench.entrants.variants import variants
from maskbench.loading.problem_files import load_problem
from maskbench.text.wording import duration

PROBLEMS = {"matchings": matrices, "partition": lists, "tsp": tours, "all-keys": grids}
FACTOR, ALLOWANCE = 3, 0.001
LONG_SECONDS = 0.03  # beside which a fork costs little
MOST_BYTES = 8 << 30
Solver = Callable[..., Any]


class Call(NamedTuple):
    seconds: float = math.inf
    answer: Any = None
    failure: str = "stalls"


def _send_calls(solve: Solver, args: Args, pipe: Connection) -> None:
    """Make up to three calls, since the first is slowed by the fork."""
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    try:
        for _ in range(3):
            start, answer = time.perf_counter(), solve(*args)
            pipe.send(call := Call(time.perf_counter() - start, answer, ""))
            if call.seconds > LONG_SECONDS:
                break
    except (OutOfRange, MemoryError, RecursionError):
        pipe.send(Call(failure="refuses"))


def best_call(solve: Solver, args: Args, limit: float) -> Call:
    ours, theirs = multiprocessing.Pipe(duplex=False)
    (child := multiprocessing.get_context("fork").Process(target=_send_calls, args=(solve, args, theirs))).start()
    theirs.close()
    calls = []
    with suppress(EOFError), ours:
        while ours.poll(limit + LONG_SECONDS):
            calls.append(ours.recv())
    child.kill()
    child.join()
    return min(calls, key=lambda call: call.seconds, default=Call())


def inexact_permanent(matrix: matrices.Matrix) -> float:
    if len(matrix) > 40:
        raise OutOfRange("that would take hours, and its count of terms soon overflows")
    return float(importlib.import_module("thewalrus").perm(np.array(matrix, float)))


def rivals_of(name: str) -> dict[str, Solver]:
    problem = load_problem(name)
    rivals = {each.name: solver(name, each.name) for each in variants(problem) if not each.obstacle}
    del rivals[problem.defaults[0]]
    if name == "matchings" and importlib.util.find_spec("thewalrus"):
        rivals["thewalrus"] = inexact_permanent
    return rivals


def ruling_on(default: Solver, rivals: dict[str, Solver], args: Args, seconds: float) -> tuple[str, bool]:
    """Return what happened, in words, and whether the default lost."""
    ours = best_call(default, args, FACTOR * seconds)
    limit, winner = min(seconds, (ours.seconds - ALLOWANCE) / FACTOR), ""
    for name, solve in rivals.items():
        theirs = best_call(solve, args, max(0, limit))
        if not (ours.failure or theirs.failure or isinstance(theirs.answer, float)):
            assert theirs.answer == ours.answer, (name, args)
        if theirs.seconds < limit:
            limit, winner = theirs.seconds, name
    lost = f", LOSES to {winner} ({duration(limit)})" if winner else ""
    return (ours.failure or duration(ours.seconds)) + lost, bool(winner)


def search(name: str, families: list[Any], seed: int, seconds: float) -> None:
    """A family stops at the first size that nobody answers."""
    module, default, rivals, losses = PROBLEMS[name], solver(name), rivals_of(name), list[bool]()
    available_memory()  # which imports a library
    for solve in (default, *rivals.values()):
        solve(*module.shuffled(module.FAMILIES[0](12 if name == "partition" else 7, Random(0)), Random(0)))
    for family in families:
        rulings = []
        for size in module.SIZES:
            rng = Random(f"{seed} {size}")
            text, has_lost = ruling_on(default, rivals, module.shuffled(family(size, rng), rng), seconds)
            rulings.append(f"{size}: {text}")
            losses.append(has_lost)
            if text in ("stalls", "refuses"):
                break
        print(f"{name}, {family.__name__}: {'; '.join(rulings)}", flush=True)
    print(f"{name}: the default loses on {sum(losses)} of {len(losses)} inputs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=10, help="within which a rival must answer")
    options = parser.parse_args()
    for problem_name, each in PROBLEMS.items():
        names = {family: f"{problem_name} {family.__name__}" for family in each.FAMILIES}
        if chosen := [family for family in names if all(word in names[family] for word in options.words)]:
            search(problem_name, chosen, options.seed, options.seconds)
