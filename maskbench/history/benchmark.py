"""What asv runs for a problem's file, at one commit: the race of each function against its last self that was timed.

A machine's speed drifts between commits, and can hide a step. So the benchmark's number is the earlier self's,
multiplied by their ratio. What else the race shows is left in a file beside the job's own.
"""

import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from maskbench.analysis.changes import USUAL_FACTOR
from maskbench.analysis.ranking import ratio_of, standings
from maskbench.analysis.statistics import Ratio
from maskbench.changes import pairs, usage
from maskbench.changes.copies import Copy
from maskbench.results import ProblemResult
from maskbench.sides import repository
from maskbench.worker.problem_code import open_problem

JOB_VARIABLE = "MASKBENCH_HISTORY_JOB"
_MOST_SECONDS = 3600


class Benchmark(NamedTuple):
    name: str  # asv's
    version: str
    file: Path  # the working tree's
    place: int  # in its FUNCTIONS


class Timed(NamedTuple):
    commit: str
    copy: Copy
    seconds: float


class Job(NamedTuple):
    working: Copy  # makes the inputs
    commit: Copy
    earlier: dict[Benchmark, Timed | None]


class Finding(NamedTuple):
    seconds: float | None = None
    ratio: Ratio | None = None  # to its earlier self
    gap: str = ""  # why it has no time


def finding_file(job_file: Path, benchmark: Benchmark) -> Path:
    return job_file.with_name(f"{job_file.name}-{benchmark.name}")


def benchmarks() -> dict[str, Callable[[], float]]:
    """For asv's suite to take as its globals."""
    job_file = Path(os.environ[JOB_VARIABLE])
    job: Job = pickle.loads(job_file.read_bytes())

    def tracking(benchmark: Benchmark) -> Callable[[], float]:
        def track() -> float:
            finding_file(job_file, benchmark).write_bytes(pickle.dumps(found := _measure(job, benchmark)))
            return found.seconds or float("nan")  # which asv takes for a benchmark that was skipped

        vars(track).update(
            benchmark_name=benchmark.name, version=benchmark.version, unit="seconds", timeout=_MOST_SECONDS
        )
        return track

    return {f"track_{number}": tracking(each) for number, each in enumerate(job.earlier)}


def _measure(job: Job, benchmark: Benchmark) -> Finding:
    file, earlier = benchmark.file, job.earlier[benchmark]
    os.chdir(job.working.working)
    with open_problem(str(job.working.place_of(file)), tree=job.working.tree_for(file)) as problem:

        def raced_against(other: Copy) -> ProblemResult:
            new, old = (pairs.listed_in(copy, problem, file, benchmark.place) for copy in (job.commit, other))
            record = pairs.race_pair(problem, pairs.Pair(new, pairs.as_earlier(old)), USUAL_FACTOR)
            usage.require_its_own_code(new, job.commit, repository.working_files(job.commit.working))
            return record

        found = _finding_in(raced_against(earlier.copy if earlier else job.commit))
        if earlier and found == Finding():  # its earlier self turned out to be no use to it
            found = _finding_in(raced_against(job.commit))._replace(ratio=None)
    if not found.seconds:
        return Finding(gap=found.gap or "its answers could not be compared")
    return (
        Finding(earlier.seconds * found.ratio.value, found.ratio) if earlier and found.ratio else Finding(found.seconds)
    )


def _finding_in(record: ProblemResult) -> Finding:
    check = record.entrants[0].check
    if check.verdict == "wrong":
        is_changed = check.evidence and check.evidence.expected_from == "the earlier version"
        return Finding(gap=f"{'its answers differ' if is_changed else 'it is wrong'} {check.failure_text()}")
    if check.verdict not in ("ok", "unverified"):
        last_line = (check.message or "").strip().rpartition("\n")[2]
        return Finding(gap=f"{'it cannot be imported' if check.verdict == 'broken' else check.verdict}: {last_line}")
    field = {each.entrant.name: each for each in standings(record, record.workloads[0])}
    new, old = (field[each.name] for each in record.entrants)
    if new.stop and new.stop.fault:
        return Finding(
            gap=f"{'its answers differ' if new.stop.status == 'wrong' else new.stop.status} {new.stop.message}"
        )
    if not (new.ranked and old.ranked):
        return Finding()
    return Finding(new.ranked.seconds, ratio_of(new.ranked, old.ranked))
