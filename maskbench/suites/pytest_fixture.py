"""Find and run the tests that use the `benchmark` fixture of pytest-benchmark or pytest-codspeed, with neither.

pytest itself is the user's own, and is imported only here, in a worker.
"""

import importlib.util
import inspect
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from maskbench.contract import OutOfRange
from maskbench.loading.listed_functions import source_of
from maskbench.problems.loaded import FunctionCode, LeftUnrun, LoadedProblem
from maskbench.suites.dropped_values import collecting
from maskbench.suites.state import watch_state
from maskbench.suites.subjects import (
    Collected,
    SetUp,
    Subject,
    SuiteModule,
    Use,
    seed_generators,
    suite_problem,
    to_keep,
)
from maskbench.text.errors import ProblemError

FIXTURES = ("benchmark", "codspeed_benchmark")
_USE = "maskbench_use"  # the attribute of a test that holds whoever waits for its benchmark
_HAS_COLLECTED = (0, 1, 2, 5)  # the statuses with which pytest exits, other than for its own errors and bad usage
_TIMEOUT = 60  # in seconds, for one call
# The project's own settings may name the plugins, skip benchmarks, start other processes, or fail on a warning.
_SETTINGS = ("addopts=", "required_plugins=", "filterwarnings=", "strict=false", "strict_config=false")
_OPTIONS = (*(f"-o{each}" for each in _SETTINGS), "-s", "-q", "--tb=short", "--assert=plain")
_PLUGINS_LEFT_OUT = ("benchmark", "codspeed", "cacheprovider", "faulthandler", "timeout", "randomly")
_THEIR_FLAGS = ("--codspeed", *(f"--benchmark-{word}" for word in ("only", "skip", "enable", "disable")))
_THEIR_MODULES = ("pytest_benchmark", "pytest_benchmark.fixture", "pytest_codspeed", "pytest_codspeed.plugin")


class BenchmarkFixture:
    """Takes the function that a test gives it, and hands that on. It then calls it once, for the rest of the test."""

    enabled, disabled, stats = True, False, None

    def __init__(self, item: Any) -> None:
        self.name, self.group, self.extra_info, self._item = item.name, None, dict[str, Any](), item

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
        if use := vars(self._item).pop(_USE, None):  # only a test's first use of the fixture is its benchmark
            use(Subject(call, self._item.path, partial(_collect, call, self._item, has_its_own_setup)))
        return call()


def _collect(call: "partial[Any]", item: Any, has_its_own_setup: bool) -> Collected:
    """Make the call. Its answer is what it returns, or else what it drops, or else what it changed in its state."""
    changes_since = watch_state(call, item.path)
    with collecting(call.func, item.path) as dropped:
        try:
            returned = to_keep(call())
        except Exception:
            expects_it = _uses_our_fixture(item) and "raises(" in source_of(item.function)
            if expects_it or item.get_closest_marker("xfail"):
                raise OutOfRange("it raises, as its test expects") from None
            raise
    changes = changes_since()
    otherwise = (dropped or changes.parts) | changes.written
    return Collected(otherwise or None if returned is None else returned, has_its_own_setup or bool(changes.parts))


def _run_pytest(top: Path, arguments: list[str], hooks: dict[str, Any]) -> int:
    """Run pytest with these arguments, with our fixture, and with these hooks by their names."""
    try:
        import pytest
    except ImportError:
        raise ProblemError("its benchmarks need pytest, which is not installed beside maskbench") from None

    def fixture_named(name: str) -> Any:
        return pytest.fixture(name=name)(lambda request: BenchmarkFixture(request.node))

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
    arguments = [*_OPTIONS, *(f"-pno:{name}" for name in _PLUGINS_LEFT_OUT), *arguments]
    return int(pytest.main(["--continue-on-collection-errors", *arguments], plugins=[plugin]))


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


def _is_a_benchmark(item: Any) -> bool:
    """Return whether the test uses the fixture, or is marked to be timed whole, as pytest-codspeed allows."""
    is_marked = any(map(item.get_closest_marker, FIXTURES)) and inspect.isroutine(getattr(item, "obj", None))
    return _uses_our_fixture(item) or (is_marked and not inspect.iscoroutinefunction(item.obj))


def load_suite(top: Path, name: str, files: list[str]) -> LoadedProblem:
    """Return the job for the benchmarks in these files, which are given from the top of the checkout."""
    functions, left_unrun = list[FunctionCode](), list[LeftUnrun]()

    def on_collected(session: Any) -> None:
        for item in filter(_is_a_benchmark, session.items):
            label, source = _name_of(item, top), source_of(item.function)
            loader = pickle.dumps(_Module(top, label.partition("::")[0]))
            functions.append(
                FunctionCode(label, item.path, source, "A pytest benchmark.", loader, False, True, _TIMEOUT)
            )

    def on_report(report: Any) -> None:
        if report.failed:
            left_unrun.append(LeftUnrun(report.nodeid or name, _last_error(report.longreprtext), is_broken=True))

    hooks = {"pytest_collection_finish": on_collected, "pytest_collectreport": on_report}
    # It is left open, since a module that is imported now may keep it as the stream to write to.
    printed = tempfile.TemporaryFile("w+")  # noqa: SIM115
    with redirect_stdout(printed), redirect_stderr(printed):
        if files and _run_pytest(top, ["--collect-only", *files], hooks) not in _HAS_COLLECTED:
            printed.seek(0)
            raise ProblemError(f"pytest cannot start: {_last_error(printed.read())}")
    return suite_problem(name, functions, left_unrun)


def _last_error(printed: str) -> str:
    lines = printed.strip().splitlines() or ["it failed"]
    return str(next((line for line in reversed(lines) if line.startswith("E ")), lines[-1]).removeprefix("E ").strip())


@dataclass(frozen=True)
class _Module(SuiteModule):
    file: str

    def load(self, then: Callable[[SetUp], None]) -> None:
        reports = list[Any]()

        def in_place_of_the_tests(session: Any) -> bool:
            then(partial(self._set_up, session.items, reports))
            return True

        def note(report: Any) -> None:
            reports.append(report)

        hooks = {"pytest_runtestloop": in_place_of_the_tests, "pytest_pyfunc_call": _time_a_marked_test_whole}
        _run_pytest(self.top, [self.file], hooks | {"pytest_runtest_logreport": note, "pytest_collectreport": note})
        raise RuntimeError(f"pytest cannot start: see what `pytest --collect-only {self.file}` says")

    def _set_up(self, items: list[Any], reports: list[Any], label: str, use: Use) -> None:
        if item := next((item for item in items if _name_of(item, self.top) == label), None):
            reports.clear()
            setattr(item, _USE, use)
            seed_generators()
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
            if not hasattr(item, _USE):
                return
        if failed := [each for each in reports if each.failed]:
            raise RuntimeError(f"the test fails before its benchmark: {_last_error(failed[0].longreprtext)}")
        if not (item or any(each.skipped for each in reports)):
            raise LookupError(f"the suite has no {label}")
        raise OutOfRange("its suite skips it")


def _time_a_marked_test_whole(pyfuncitem: Any) -> bool | None:
    if _uses_our_fixture(pyfuncitem):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
    BenchmarkFixture(pyfuncitem)(pyfuncitem.obj, **arguments)
    return True
