"""Find the benchmarks of an asv suite with asv's own runner, and set each up as asv would."""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import product
from pathlib import Path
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
from maskbench.system.blame import definition_of, error_text

_USUAL_TIMEOUT = 60  # in seconds, as asv has it
_RULED_ON = ("TimeBenchmark", "PeakMemBenchmark")


def load_suite(top: Path, name: str, folder: Path, modules: list[str]) -> LoadedProblem:
    """Return the job for these modules of the suite in this folder, which is given from the top of the checkout."""
    functions, left_unrun = dict[str, FunctionCode](), list[LeftUnrun]()
    for module in modules:
        try:
            benchmarks = list(_benchmarks_in(top / folder, module))
        except (Exception, SystemExit) as error:
            left_unrun.append(LeftUnrun(module, error_text(error), is_broken=True))
            continue
        for benchmark in benchmarks:
            if (kind := type(benchmark).__name__) not in _RULED_ON:
                left_unrun.append(LeftUnrun(benchmark.name, f"{kind.removesuffix('Benchmark').lower()}_", False))
                continue
            for label in _labels_of(benchmark):
                functions[label] = FunctionCode(
                    label,
                    definition_of(benchmark.func)[0],
                    source_of(benchmark.func),
                    "A benchmark of an asv suite.",
                    pickle.dumps(_Module(top, folder, module)),
                    is_a_benchmark=True,
                    timeout=benchmark.timeout or _USUAL_TIMEOUT,
                    measures_only_memory=kind == "PeakMemBenchmark",
                )
    return suite_problem(name, functions.values(), left_unrun)


def _benchmarks_in(folder: Path, module: str) -> Iterator[Any]:
    from asv_runner.discovery import disc_benchmarks, update_sys_path

    if folder.name not in sys.modules:
        update_sys_path(str(folder))
    seed_generators()
    yield from disc_benchmarks(f"{folder.name}.{module}".rstrip("."))


def _labels_of(benchmark: Any) -> list[str]:
    """Return a name for each choice of its parameters, as asv shows it. An index could mean another on each side."""
    return [f"{benchmark.name}({', '.join(each)})" if each else benchmark.name for each in product(*benchmark.params)]


@dataclass(frozen=True)
class _Module(SuiteModule):
    folder: Path
    name: str

    def load(self, then: Callable[[SetUp], None]) -> None:
        # asv's runner would import Pympler and so NumPy, for a kind of benchmark that is never run here.
        sys.modules["pympler"] = None  # type: ignore[assignment]
        import_module("asv_runner.benchmarks")
        del sys.modules["pympler"]
        benchmarks = _benchmarks_in(self.top / self.folder, self.name)
        then(partial(self._set_up, {label: each for each in benchmarks for label in _labels_of(each)}))

    def _set_up(self, benchmarks: dict[str, Any], label: str, use: Use) -> None:
        if (benchmark := benchmarks.get(label)) is None:
            raise LookupError(f"the suite has no {label}")
        benchmark.set_param_idx(_labels_of(benchmark).index(label))
        _enter_its_folder(benchmark)
        seed_generators()
        try:
            if benchmark.do_setup():
                raise OutOfRange("its suite skips it")
            call, suite = partial(benchmark.func, *benchmark._build_params()), self.top / self.folder
            use(Subject(call, suite, partial(_collect, call, suite)))
        finally:
            benchmark.do_teardown()


def _enter_its_folder(benchmark: Any) -> None:
    """Work in a new temporary folder. `setup_cache` is run once on a side, and its files are linked here."""
    own_folder = Path(tempfile.mkdtemp())
    if benchmark.setup_cache_key is not None:
        key = hashlib.sha256(benchmark.setup_cache_key.encode()).hexdigest()[:16]
        (shared := Path(tempfile.gettempdir(), f"asv-{key}")).mkdir(exist_ok=True)
        if not (kept := shared / "cache.pickle").exists():
            os.chdir(shared)
            seed_generators()
            kept.write_bytes(pickle.dumps(benchmark.do_setup_cache()))
        for made in shared.iterdir():
            (own_folder / made.name).symlink_to(made)
        benchmark.set_cache(pickle.loads(kept.read_bytes()))
    os.chdir(own_folder)


def _collect(call: "partial[Any]", suite: Path) -> Collected:
    """Run the benchmark once. Its answer is what it computes and drops, or else what it changed in its state."""
    changes_since = watch_state(call, suite)
    with collecting(call.func, suite) as answer:
        try:
            returned = call()
        except NotImplementedError as error:
            raise OutOfRange("its suite skips it") if type(error).__name__ == "SkipNotImplemented" else error from None
    if (returned := to_keep(returned)) is not None:
        answer["return"] = returned
    changes = changes_since()
    answer = (answer or changes.parts) | changes.written
    is_called_once = any(getattr(each, "number", None) == 1 for each in (call.func, getattr(call.func, "__self__", 0)))
    return Collected(answer or None, is_called_once or changes.has_overwritten)
