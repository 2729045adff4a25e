"""Runners for Python functions: our variants, users' `solve` and `class Solution`, and those passed to `compare`."""

import pickle
import sys
from collections.abc import Callable
from functools import partial
from itertools import starmap
from types import ModuleType
from typing import Any

from maskbench.catalogue.packages import package_of
from maskbench.contract import Args
from maskbench.contract.jobs import split_keywords
from maskbench.entrants.runnables import PickledFunction, PythonFunction, Variant
from maskbench.loading.variant_modules import import_variant
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import LoadEntrant, Probe
from maskbench.transport.answers import plain_answer
from maskbench.worker import probes, warmups
from maskbench.worker.lazy import Finisher
from maskbench.worker.runners import Runner
from maskbench.worker.runners.python_files import compile_source
from maskbench.worker.state import UsersModules, changes, snapshot

# LeetCode imports all of these whole and by name. builtins comes late, so that math.pow does not replace pow.
_SUPPLIED = (
    *("string", "re", "datetime", "collections", "heapq", "bisect", "copy", "math", "random", "statistics"),
    *("itertools", "functools", "operator", "io", "sys", "json", "builtins", "typing", "sortedcontainers"),
)


def load_variant(runnable: Variant, request: LoadEntrant) -> Runner:
    """Return the runner for a variant. In a check it also looks for wrong types, a changed input and kept state."""
    entrant = request.entrant
    modules = UsersModules()
    solve = import_variant(runnable).solve

    def run(args: Args, fresh: bool, probe: Probe) -> Outcome:
        return inspect(args) if probe is probes.checked and entrant.policy.must_be_pure else probe(solve, args)

    def inspect(args: Args) -> Outcome:
        before, given = snapshot(modules.loaded()), pickle.dumps(args)
        outcome = probes.checked(solve, args)
        if not request.answer_type.holds(outcome.answer):
            outcome.faults["answer_type"] = (
                f"it returns {_type_name(outcome.answer)}, not Python's {request.answer_type.annotation()}"
            )
        if pickle.dumps(args) != given:
            outcome.faults["input_changed"] = "it changes its input"
        if changed := changes(before, snapshot(modules.loaded())):
            outcome.faults["state_survives"] = f"state survives the call, in {', '.join(changed)}"
        return outcome

    return Runner(run, is_bare_call=True)


def _type_name(value: Any) -> str:
    if type(value) is list:
        return f"list[{' | '.join(sorted(set(map(_type_name, value))))}]"
    return f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")


def load_solution(runnable: PythonFunction, request: LoadEntrant) -> Runner:
    """Return the runner for a function in a user's file, with the names that LeetCode supplies."""
    entrant = request.entrant
    code = compile_source(entrant, runnable.scratch)
    supplied: dict[str, Any] = {}
    exec("".join(f"from {name} import *\n" for name in _SUPPLIED) + f"import {', '.join(_SUPPLIED)}", supplied)
    owner, _, name = runnable.entry.rpartition(".")
    if request.problem_folder and "from ." in entrant.source:  # a copy of a variant
        supplied["__package__"] = f"{package_of(request.problem_folder)}.variants"

    def blank_module() -> ModuleType:
        sys.modules["solution"] = module = ModuleType("solution")
        vars(module).update(supplied, __file__=str(entrant.path))
        return module

    def call(module: ModuleType, calls: list[Args]) -> Any:
        function = getattr(getattr(module, owner)() if owner else module, name)
        return list(starmap(function, calls))

    def call_afresh(module: ModuleType, calls: list[Args]) -> Any:
        exec(code, vars(module))  # timed too: a table filled at module level is work done
        return call(module, calls)

    lasting: ModuleType | None = None

    def run_top_level() -> None:
        nonlocal lasting
        exec(code, vars(lasting := blank_module()))

    def discard(module: ModuleType) -> None:
        """Empty the module, or its memory would count again: typing's caches can keep its functions alive."""
        if not warmups.uses_numba():  # whose functions are kept, and need their globals
            vars(module).clear()

    def run(calls: list[Args], fresh: bool, probe: Probe) -> Outcome:
        nonlocal lasting
        if fresh and lasting:
            discard(lasting)
            lasting = None
        module = lasting or blank_module()
        try:
            outcome = probe(call if lasting else call_afresh, (module, calls))
            answers = outcome.answer  # one for each call
            outcome.answer = [plain_answer(answers[0])] if len(calls) == 1 else plain_answer(answers)
        finally:
            if fresh:
                discard(module)
        lasting = None if fresh else module
        return outcome

    return Runner(run, run_top_level=run_top_level)


def load_pickled(runnable: PickledFunction, request: LoadEntrant) -> Runner:
    """Return the runner for a function that was passed to `compare` or listed in a bench file."""
    sys.dont_write_bytecode = True  # leave nothing in the user's folder
    return runner_for(pickle.loads(runnable.loader)(), request)


def runner_for(function: Callable[..., Any], request: LoadEntrant) -> Runner:
    """Return the runner for a function that is at hand. Work that its answer puts off is finished."""

    def run(args: Args, fresh: bool, probe: Probe) -> Outcome:
        positional, keywords = split_keywords(args)
        outcome = probe(partial(function, **keywords) if keywords else function, positional)
        finisher = Finisher(request.has_rivals, finished_to=warmups.lazy_depth())
        rest = probes.timed_lightly(finisher.finished, (outcome.answer,))
        if finisher.deepest is not None:
            warmups.note_lazy_depth(finisher.deepest)  # so that from now on it is finished inside the probe
            outcome.answer, outcome.lazy_parts = rest.answer, finisher.lazy_parts
            outcome.seconds, outcome.cpu_seconds = outcome.seconds + rest.seconds, outcome.cpu_seconds + rest.seconds
        return outcome

    return Runner(run, is_bare_call=True)
