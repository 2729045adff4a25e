"""How often does the race call a difference that is not there, and miss one that is? Run it on an idle machine.

    python experiments/noise.py PROBLEM VARIANT

Each of ten races at the headline size enters a Python variant twice, beside a copy that does 30% more work.
"""

import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from maskbench.analysis import statistics
from maskbench.catalogue.problems import load_problem
from maskbench.catalogue.variants import read_variant
from maskbench.catalogue.variants import variant as find_variant
from maskbench.checking.referee import Referee
from maskbench.racing.ladder import measure
from maskbench.racing.race import settings_for
from maskbench.worker.supervisor import Worker

RACES = 10
# After the real work, it spins for a further 30% of the time that took.
MORE_WORK = """

from time import perf_counter as _now

_plain = solve


def solve(*args):
    start = _now()
    answer = _plain(*args)
    end = start + 1.3 * (_now() - start)
    while _now() < end:
        pass
    return answer
"""


def main(name: str, variant: str, scratch: Path) -> None:
    problem, settings = load_problem(name), settings_for(full=False)
    plain = find_variant(problem, variant)
    (scratch / "variants").mkdir()
    source = plain.source.replace("from ..", f"from maskbench.impls.{problem.name.replace('-', '_')}.")
    (scratch / "variants/more.py").write_text(source + MORE_WORK)
    entrants = [plain, replace(plain, name="twin"), read_variant(scratch / "variants/more.py")]
    workload = problem.first_workload
    calls: Counter[str] = Counter()
    for _ in range(RACES):
        with ExitStack() as stack:
            workers = [stack.enter_context(Worker(problem, each, settings.limit)) for each in entrants]
            referee = stack.enter_context(Referee(problem, 60))
            inputs = workload.inputs(workload.headline)
            base, *others = measure(inputs, workload.headline, True, workers, referee, settings).values()
        for cell in others:
            ratio = statistics.ratio(cell.rounds, base.rounds)
            calls[f"{cell.entrant}: {ratio.call}"] += 1
            print(cell.entrant, ratio.describe(), file=sys.stderr)
    print(name, variant, dict(calls))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], sys.argv[2], Path(folder))
