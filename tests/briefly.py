"""The command line with less effort. Most tests check or race for some other reason than how thorough that is."""

import os
import pkgutil
import sys
from pathlib import Path

from maskbench.cli import main
from maskbench.report.vega import converted

CHECKS = {
    "maskbench.checking.ruling.lengths.FURTHER_COUNTS": (20, 20, 20),
    "maskbench.checking.explaining.slow_inputs.SHORT_SECONDS": 0.01,
}
RACES = {"maskbench.racing.sets._SECONDS_EACH": 0.1, "maskbench.racing.profiles._MOST_OF_YOURS": 0}
RUNTIME_VARIABLE = "MASKBENCH_TESTS_RUNTIME"


def with_the_runtime_made_once(job, specs):
    """The script that draws a page's charts is always the same, and takes seconds to make."""
    kept = os.environ.get(RUNTIME_VARIABLE)
    return Path(kept).read_text("utf-8") if job == "runtime" and kept else converted(job, specs)


REPORTS = {"maskbench.report.vega.converted": with_the_runtime_made_once}
BY_COMMAND = {
    "check": CHECKS,
    "gate": CHECKS | RACES,
    "history": CHECKS | RACES | REPORTS,
    "why": {},
    "run": CHECKS | RACES | REPORTS,
    "report": REPORTS,
}

if __name__ == "__main__":
    for name, value in BY_COMMAND[sys.argv[1]].items():
        module, _, constant = name.rpartition(".")
        setattr(pkgutil.resolve_name(module), constant, value)
    main()
