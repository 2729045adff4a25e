"""Find and run the tests that use the `benchmark` fixture of pytest-benchmark or pytest-codspeed, with neither.

pytest itself is the user's own, and is imported only here, in a worker.
"""

import importlib.util
import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from maskbench.contract import OutOfRange
from maskbench.loading.listed_functions import source_of
from maskbench.problems.loaded import FunctionCode, LeftUnrun, LoadedProblem
from maskbench.suites.subjects import (
    Collected,
    Host,
    Subject,
    changed_parts,
    pickled_parts,
    seed_generators,
    suite_problem,
    to_keep,
)
from maskbench.text.errors import ProblemError

FIXTURES = ("benchmark", "codspeed_benchmark")
_USAGE_ERROR = 4  # as pytest exits
_TIMEOUT = 60  # in seconds, for one call
# The project's own options may name the plugins, skip benchmarks, or start other processes.
_OPTIONS = (
    "-o",
    "addopts=",
    "-o",
    "required_plugins=",
    "-s",
    "-q",
    "--tb=short",
    "--assert=plain",
    "--continue-on-collection-errors",
)
_PLUGINS_LEFT_OUT = ("benchmark", "codspeed", "cacheprovider", "faulthandler", "timeout", "randomly")
_THEIR_FLAGS = ("--codspeed", *(f"--benchmark-{word}" for word in ("only", "skip", "enable", "disable")))
_THEIR_MODULES = ("pytest_benchmark", "pytest_benchmark.fixture", "pytest_codspeed", "pytest_codspeed.plugin")


class BenchmarkFixture:
    """Takes the function that a test gives it, and hands that on. It then calls it once, for the rest of the test."""

    enabled, disabled, stats = True, False, None

    def __init__(self, name: str, use: Callable[[Subject], None]) -> None:
        self.name, self.group, self.extra_info, self._use = name, None, dict[str, Any](), use

    def __call__(self, target: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return self._hand_on(partial(target, *args, **kwargs), has_its_own_setup=False)

    def pedantic(
        self,
        target: Callable[..., Any],
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
        setup: Callable[[], Any] | None = None,
        teardown: Callable[..., Any] | None = None,
        *counts: int,
        **named_counts: int,
    ) -> Any:
        args, kwargs = (setup and setup()) or (args, kwargs)
        try:
            return self._hand_on(partial(target, *args, **kwargs or {}), has_its_own_setup=setup is not None)
        finally:
            if teardown:
                teardown(*args, **kwargs or {})

    def _hand_on(self, call: "partial[Any]", has_its_own_setup: bool) -> Any:
        self._use(Subject(call, partial(_collect, call, has_its_own_setup)))
        return call()


def _collect(call: "partial[Any]", has_its_own_setup: bool) -> Collected:
    """Make the call. Its answer is what it returns, or else what it changed in its arguments."""
    state = {f"argument {number}": each for number, each in enumerate(call.args, 1)} | call.keywords
    if not isinstance(owner := getattr(call.func, "__self__", None), ModuleType):
        state["self"] = owner
    before = pickled_parts(state)
    returned = to_keep(call())
    changed = changed_parts(before, state)
    return Collected(changed or None if returned is None else returned, has_its_own_setup or bool(changed))


def _run_pytest(top: Path, files: list[str], hooks: dict[str, Any], use: Callable[[Subject], None]) -> int:
    """Run pytest on these files with our fixture, and with these hooks by their names."""
    try:
        import pytest
    except ImportError:
        raise ProblemError("its benchmarks need pytest, which is not installed beside maskbench") from None

    def fixture_named(name: str) -> Any:
        return pytest.fixture(name=name)(lambda request: BenchmarkFixture(request.node.name, use))

    def add_their_flags(parser: Any) -> None:
        for flag in _THEIR_FLAGS:
            parser.addoption(flag, action="store_true")

    def allow_their_hooks_and_marks(config: Any) -> None:
        config.pluginmanager.check_pending = lambda: None
        for name in FIXTURES:
            config.addinivalue_line("markers", f"{name}: a benchmark")

    plugin = ModuleType("maskbench_fixture")
    vars(plugin).update({f"fixture_{name}": fixture_named(name) for name in FIXTURES})
    vars(plugin).update(hooks, pytest_addoption=add_their_flags, pytest_configure=allow_their_hooks_and_marks)
    _stand_in_for_missing_plugins()
    os.chdir(top)
    os.environ.pop("PYTEST_ADDOPTS", None)
    seed_generators()
    return int(pytest.main([*_OPTIONS, *(f"-pno:{name}" for name in _PLUGINS_LEFT_OUT), *files], plugins=[plugin]))


def _stand_in_for_missing_plugins() -> None:
    """Let a test import the fixture's class for its annotations, where the plugin is not installed."""
    missing = [name for name in _THEIR_MODULES if importlib.util.find_spec(name.partition(".")[0]) is None]
    for name in missing:
        sys.modules[name] = module = ModuleType(name)
        vars(module).update(BenchmarkFixture=BenchmarkFixture, __path__=[])


def _name_of(item: Any, top: Path) -> str:
    """Return a test's name from the top of the repository, wherever pytest takes its root to be."""
    return f"{item.path.relative_to(top)}::{item.nodeid.partition('::')[2]}"


def _uses_our_fixture(item: Any) -> bool:
    definitions = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    return any(each.func.__module__ == __name__ for name in FIXTURES for each in definitions.get(name, ()))


def load_suite(top: Path, name: str, files: list[str]) -> LoadedProblem:
    """Return the job for the benchmarks in these files, which are given from the top of the checkout."""
    functions, left_unrun = list[FunctionCode](), list[LeftUnrun]()

    def on_collected(session: Any) -> None:
        for item in filter(_uses_our_fixture, session.items):
            label, source = _name_of(item, top), source_of(item.function)
            loader = pickle.dumps(_Host(top, label))
            functions.append(
                FunctionCode(label, item.path, source, "A pytest benchmark.", loader, False, True, _TIMEOUT)
            )

    def on_report(report: Any) -> None:
        if report.failed:
            left_unrun.append(LeftUnrun(report.nodeid or name, _last_error(report), is_broken=True))

    hooks = {"pytest_collection_finish": on_collected, "pytest_collectreport": on_report}
    if files and _run_pytest(top, ["--collect-only", *files], hooks, lambda subject: None) == _USAGE_ERROR:
        raise ProblemError(f"pytest cannot start: see what `pytest --collect-only {files[0]}` says")
    return suite_problem(name, functions, left_unrun)


def _last_error(report: Any) -> str:
    lines = report.longreprtext.strip().splitlines() or ["it failed"]
    return str(next((line for line in reversed(lines) if line.startswith("E ")), lines[-1]).removeprefix("E ").strip())


@dataclass(frozen=True)
class _Host(Host):
    label: str

    def __call__(self, use: Callable[[Subject], None]) -> None:
        reports, used = list[Any](), list[Subject]()

        def choose(items: list[Any]) -> None:
            items[:] = [item for item in items if _name_of(item, self.top) == self.label][:1]
            seed_generators()

        def note(report: Any) -> None:
            reports.append(report)

        def use_once(subject: Subject) -> None:
            used.append(subject)
            if len(used) == 1:
                use(subject)

        hooks = {
            "pytest_collection_modifyitems": choose,
            "pytest_runtest_logreport": note,
            "pytest_collectreport": note,
        }
        _run_pytest(self.top, [self.label.partition("::")[0]], hooks, use_once)
        if used:
            return
        if failed := [each for each in reports if each.failed]:
            raise RuntimeError(f"the test fails before its benchmark: {_last_error(failed[0])}")
        if not any(each.skipped or getattr(each, "when", "") == "call" for each in reports):
            raise LookupError(f"the suite has no {self.label}")
        raise OutOfRange("its suite skips it")
