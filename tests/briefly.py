"""The command line with less effort. Most tests check or race for some other reason than how thorough that is."""

import os
import pkgutil
from dataclasses import replace
from pathlib import Path

from maskbench import effort
from maskbench.cli import main
from maskbench.report.vega import converted

FEW = effort.Sampling(0.05, 2, 2)
BRIEF = {
    "sampling_of_files": FEW,
    "sampling_of_functions": FEW,
    "further_cases": (20, 20, 20),
    "search_seconds": 0.01,
    "seconds_each": 0.1,
    "most_profiled": 0,
}
PRESETS = {"maskbench.effort.PRESETS": {name: replace(each, **BRIEF) for name, each in effort.PRESETS.items()}}
RUNTIME_VARIABLE = "MASKBENCH_TESTS_RUNTIME"


def with_the_runtime_made_once(job, specs):
    """The script that draws a page's charts is always the same, and takes seconds to make."""
    kept = os.environ.get(RUNTIME_VARIABLE)
    return Path(kept).read_text("utf-8") if job == "runtime" and kept else converted(job, specs)


REPORTS = {"maskbench.report.vega.converted": with_the_runtime_made_once}
FEWER_CASES = {
    "maskbench.programs.generating.LAST_SEEDS": (4, 24),
    "maskbench.api.comparisons.BEFORE_A_QUICK_RACE": FEW,
    "maskbench.checking.cases.shrinking._NEW_SEEDS": range(100, 102),
}
FEWER_SAMPLES = {"maskbench.profiling.measures._SAMPLING_SECONDS": 0.4}
PATCHES = PRESETS | REPORTS | FEWER_CASES | FEWER_SAMPLES


def patch():
    for name, value in PATCHES.items():
        module, _, constant = name.rpartition(".")
        setattr(pkgutil.resolve_name(module), constant, value)


if __name__ == "__main__":
    patch()
    main()
