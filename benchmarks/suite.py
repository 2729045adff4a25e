"""asv benchmarks: PROBLEM.VARIANT.time_WORKLOAD and PROBLEM.VARIANT.track_memory_WORKLOAD.

Each variant's `solve`, and the form of array that it takes, come from the installed commit. Names, sizes and inputs
come from the checkout.
Each variant has benchmarks of its own, not a place in `params`: asv picks params by index, and versions them
together, so a new variant could take another's numbers or discard its history.
"""

import hashlib
import multiprocessing
import runpy
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent
_LIBRARIES_WITH_A_CACHE = ("graphillion",)
_headers = runpy.run_path(str(CHECKOUT / "maskbench/catalogue/header.py"))
_memory = runpy.run_path(str(CHECKOUT / "maskbench/worker/peak_memory.py"))


def _size(workload: dict[str, Any], header: Any) -> int:
    """Return the last size below the comfortable one, which is long enough to time and known to finish."""
    sizes: list[int] = workload["full_sizes"]
    return max((size for size in sizes if size < header.comfortable_size), default=sizes[0])


@cache
def _version(inputs: Callable[[int], Any], size: int, first_size: int) -> str:
    """Return a hash of the inputs alone, so that history is dropped when they change and only then."""
    # Every benchmark's process runs this for all of them, so a small size stands in for a large one.
    sample = inputs(size if size <= 100 else first_size)
    return hashlib.sha256(f"{size} {sample}".encode()).hexdigest()


def _import_installed(problem: str, module: str) -> Any:
    from maskbench.catalogue.packages import import_built_in  # of the commit that is being timed

    return import_built_in(problem, module)


def _in_a_fork(function: Callable[..., Any], args: Any) -> None:
    """Make a call that leaves nothing behind. asv repeats calls in one process, where a cache would answer them."""
    process = multiprocessing.get_context("fork").Process(target=function, args=args)
    process.start()
    process.join()
    if process.exitcode:
        raise RuntimeError(f"the call ended with status {process.exitcode}")


def _benchmark(problem: str, variant: str, header: Any, name: str, workload: dict[str, Any]) -> type:
    size, has_a_cache = _size(workload, header), header.requires in _LIBRARIES_WITH_A_CACHE

    def inputs(size: int) -> list[Any]:
        convert = _import_installed(problem, "problem").PROBLEM.as_arrays if header.takes_arrays else None
        return [convert(*args) if convert else args for args in workload["inputs"](size)]

    class Benchmark:
        rounds, number, repeat, warmup_time, timeout = 1, 1, (3, 25, 1.0), 0, 120
        solve: Any = None

        def setup(self) -> None:
            if self.solve:
                return  # asv calls this before every repeat
            try:
                self.solve = _import_installed(problem, f"variants.{variant}").solve
            except ModuleNotFoundError as error:
                if (error.name or "").rpartition(".")[2] in (problem, variant) or error.name == header.requires:
                    raise NotImplementedError("this commit or environment lacks the variant") from None
                raise
            self.solve(*inputs(workload["sizes"][0])[0])
            self.inputs = inputs(size)

        def solve_all(self) -> None:
            for args in self.inputs:
                self.solve(*args)

        def time_all(self) -> None:
            for args in self.inputs:
                if has_a_cache:
                    _in_a_fork(self.solve, args)
                else:
                    self.solve(*args)

        def track_memory(self) -> int:
            before = _memory["reset_peak"]()
            self.solve_all()
            return int(max(0, _memory["peak"]() - before))

    version = _version(workload["inputs"], size, workload["sizes"][0])
    time_version = f"{version}-first-calls" if has_a_cache else version
    prefix = f"{problem}.{variant}"
    vars(Benchmark.time_all).update(benchmark_name=f"{prefix}.time_{name}", version=time_version)
    vars(Benchmark.track_memory).update(benchmark_name=f"{prefix}.track_memory_{name}", version=version, unit="bytes")
    Benchmark.__name__ = f"{prefix}.{name}".replace(".", "_")
    return Benchmark


def _benchmarks() -> Iterator[type]:
    for workloads in sorted(CHECKOUT.glob("impls/*/workloads.py")):
        data = runpy.run_path(str(workloads))
        for file in _headers["variant_files"](workloads.parent):
            header = _headers["parse_header"](file.read_text("utf-8-sig"))
            for name, workload in data["WORKLOADS"].items():
                if workload.get("in_asv", True):
                    yield _benchmark(workloads.parent.name, file.stem, header, name, workload)


globals().update({each.__name__: each for each in _benchmarks()})
