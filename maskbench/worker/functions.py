"""Runners for Python functions: our variants, and users' `solve` and `class Solution`."""

import linecache
import os
import pickle
import sys
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.solving import import_variant
from maskbench.contract import Args, Problem
from maskbench.worker import probes
from maskbench.worker.forks import in_fork
from maskbench.worker.outcome import Outcome
from maskbench.worker.state import snapshot

# LeetCode imports all of these whole and by name. builtins comes late, so that math.pow does not replace pow.
_SUPPLIED = (
    *("string", "re", "datetime", "collections", "heapq", "bisect", "copy", "math", "random", "statistics"),
    *("itertools", "functools", "operator", "io", "sys", "json", "builtins", "typing"),
)


def load_variant(problem: Problem, entrant: Entrant) -> probes.Runner:
    module = import_variant(entrant)
    solve = module.solve

    def run(args: Args, fresh: bool, probe: probes.Probe) -> Outcome:
        def call() -> Outcome:
            outcome = inspect(args) if probe is probes.checked else probe(solve, args)
            outcome.answer = probes.plain(outcome.answer)
            return outcome

        # An outside library may keep caches that nothing here can see or clear.
        return in_fork(call, entrant) if fresh and entrant.header.requires else call()

    def inspect(args: Args) -> Outcome:
        state, given = snapshot(module), pickle.dumps(args)
        outcome = probes.checked(solve, args)
        if type(outcome.answer) is not problem.answer_type:
            kind = type(outcome.answer)
            name = f"{kind.__module__}.{kind.__name__}".removeprefix("builtins.")
            outcome.faults["answer_type"] = f"it returns {name}, not Python's {problem.answer_type.__name__}"
        if pickle.dumps(args) != given:
            outcome.faults["input_changed"] = "it changes its input"
        if changed := sorted({name for name, _ in state.items() ^ snapshot(module).items()}):
            outcome.faults["state_survives"] = f"state survives the call, in {', '.join(changed)}"
        return outcome

    return run


def compile_source(entrant: Entrant) -> CodeType:
    """Compile the decoded text under the file's own name, so that tracebacks show the user's lines."""
    name = str(entrant.path)
    linecache.cache[name] = (len(entrant.source), None, entrant.source.splitlines(keepends=True), name)
    sys.path.append(str(entrant.path.resolve().parent))
    # Leave nothing in the user's folder.
    sys.dont_write_bytecode, os.environ["NUMBA_CACHE_DIR"] = True, str(entrant.scratch)
    return compile(entrant.source, name, "exec", dont_inherit=True)


def load_solution(problem: Problem, entrant: Entrant) -> probes.Runner:
    code = compile_source(entrant)
    supplied: dict[str, Any] = {}
    exec("".join(f"from {name} import *\n" for name in _SUPPLIED) + f"import {', '.join(_SUPPLIED)}", supplied)
    owner, _, name = entrant.entry.rpartition(".")
    per_item = problem.judge.per_item is not None and problem.judge.per_item[0] == name

    def blank_module() -> ModuleType:
        sys.modules["solution"] = module = ModuleType("solution")
        vars(module).update(supplied, __file__=str(entrant.path))
        return module

    def call(module: ModuleType, *args: Any) -> Any:
        function = getattr(getattr(module, owner)() if owner else module, name)
        return sum(map(function, args[0])) if per_item else function(*args)

    def call_afresh(module: ModuleType, *args: Any) -> Any:
        exec(code, vars(module))  # timed too: a table filled at module level is work done
        return call(module, *args)

    before = set(sys.modules)
    lasting = blank_module()
    exec(code, vars(lasting))
    # The user's own helper modules may hold caches as well.
    folder = entrant.path.resolve().parent
    helpers = [
        n for n in set(sys.modules) - before if Path(getattr(sys.modules[n], "__file__", None) or "/").parent == folder
    ]

    def run(args: Args, fresh: bool, probe: probes.Probe) -> Outcome:
        for helper in helpers if fresh else []:
            sys.modules.pop(helper, None)
        module = blank_module() if fresh else lasting
        outcome = probe(call_afresh if fresh else call, (module, *args))
        outcome.answer = probes.plain(outcome.answer)
        if fresh:
            vars(module).clear()  # typing's own caches can keep a module's functions, and so their memos, alive
        return outcome

    return run
