"""Check the entrants of each problem, then measure those that may race, saving as it goes."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from maskbench import catalogue, results
from maskbench.catalogue.entrant import Entrant
from maskbench.checking.check import DEFAULT_LIMIT, check
from maskbench.checking.referee import Referee
from maskbench.contract import Problem
from maskbench.contract.resources import thread_count
from maskbench.racing.ladder import climb
from maskbench.racing.provenance import new_results
from maskbench.results import EntrantResult, ProblemResult, Results, Settings, WorkloadResult
from maskbench.results.verdicts import Checked
from maskbench.text.wording import input_text
from maskbench.worker.supervisor import Worker

_MOST_COUNTED_CALLS = 2_000_000
_COLD_STARTS = 3

Step = Callable[[str], None]  # announces the next step


def settings_for(full: bool, with_solutions: bool = False) -> Settings:
    # A solution that passes the check should not then time out in the race.
    limit = DEFAULT_LIMIT if with_solutions else 6.0 if full else 4.0
    return Settings(full=full, threads=thread_count(), limit=limit, rounds=12)


def count_steps(fields: Mapping[str, list[Entrant]], settings: Settings) -> int:
    ladders = (workload for name in fields for workload in catalogue.load_problem(name).workloads.values())
    return 2 * len(fields) + sum(len(each.full_sizes if settings.full else each.sizes) for each in ladders)


def race(fields: Mapping[str, list[Entrant]], settings: Settings, path: Path, step: Step) -> Results:
    optional = {each.header.requires for field in fields.values() for each in field if each.header.requires}
    run = new_results(settings, optional)
    results.save(path, run)
    for name, entrants in fields.items():
        problem = catalogue.load_problem(name)
        run.problems.append(
            record := ProblemResult(name, problem.title, problem.statement, problem.size_name, problem.growth)
        )
        for _ in _race_problem(problem, entrants, record, settings, step):
            results.save(path, run)
    run.complete = True
    results.save(path, run)
    return run


def _race_problem(
    problem: Problem, entrants: list[Entrant], record: ProblemResult, settings: Settings, step: Step
) -> Iterator[None]:
    """Fills in the record, and yields whenever there is more to save."""
    step(f"{record.name}: checking")
    record.entrants = [_describe(*pair, settings) for pair in zip(entrants, check(entrants), strict=True)]
    record.claims = list(catalogue.optional_part(record.name, "claims", "CLAIMS") or [])
    helpers = sorted(catalogue.folder(record.name).glob("_[a-z]*"))
    record.helper_sources = {file.name: file.read_text("utf-8") for file in helpers if file.suffix in (".hpp", ".pyx")}
    yield
    racing = [
        (each, entry) for each, entry in zip(entrants, record.entrants, strict=True) if _may_race(each, entry.check)
    ]
    with ExitStack() as stack:
        referee = stack.enter_context(Referee(record.name, 3 * settings.limit))
        workers = [stack.enter_context(Worker(each, settings.limit)) for each, _ in racing]
        for name, workload in problem.workloads.items():
            record.workloads.append(ladder := WorkloadResult(name, workload.description, workload.headline))
            for worker in workers:
                worker.load()  # a new process, so that the last workload's heap does not hide this one's memory
                worker.hold(workload.inputs(workload.sizes[0]))
                worker.weigh(0)
            label = f"{record.name}, {name}: {problem.size_name}"
            for cells in climb(problem, workload, workers, referee, settings, lambda size: step(f"{label} {size:,}")):  # noqa: B023
                ladder.cells += cells
                yield
    step(f"{record.name}: counting work" + (" and cold starts" if settings.full else ""))
    _count_work(problem, record, racing, settings)
    if draw := catalogue.optional_part(record.name, "answer_map", "answer_map"):
        record.answer_map = draw()
    yield
    for entrant, entry in racing if settings.full else []:
        entry.cold_seconds = _cold_start(problem, entrant)
        yield


def _may_race(entrant: Entrant, checked: Checked) -> bool:
    """A user's file that is right but slow races as far as it gets: that is what its owner came to see."""
    return checked.verdict == "ok" or (not entrant.own and checked.verdict in ("timeout", "memory"))


def _describe(entrant: Entrant, checked: Checked, settings: Settings) -> EntrantResult:
    header = entrant.header
    return EntrantResult(
        name=entrant.name,
        own=entrant.own,
        summary=header.summary,
        description=header.description,
        technique=header.technique,
        backend=header.backend,
        time=header.time,
        memory=header.memory,
        threads=settings.threads if header.threaded else 1,
        source=entrant.source,
        check=checked,
    )


def _count_work(
    problem: Problem, record: ProblemResult, racing: list[tuple[Entrant, EntrantResult]], settings: Settings
) -> None:
    if problem.counted_size is None:
        return
    args = next(iter(problem.workloads.values())).inputs(problem.counted_size)[-1]
    record.counted_input = input_text(args, 40)
    for entrant, entry in racing:
        if entrant.in_python:
            with Worker(entrant, 3 * settings.limit) as worker:
                work = worker.count(args, _MOST_COUNTED_CALLS).work
            entry.work = work if work and work.calls and work.finished else None


def _cold_start(problem: Problem, entrant: Entrant) -> float | None:
    """The median time to import it and answer a small input, in a new process with an empty Numba cache."""
    workload = next(iter(problem.workloads.values()))
    times = []
    for _ in range(_COLD_STARTS):
        with tempfile.TemporaryDirectory() as cache, Worker(entrant, 120, {"NUMBA_CACHE_DIR": cache}) as worker:
            outcomes = worker.load(), worker.check(workload.inputs(workload.sizes[0])[0], fresh=True)
        if any(outcome.verdict != "ok" for outcome in outcomes):
            return None
        times.append(sum(outcome.seconds for outcome in outcomes))
    return sorted(times)[_COLD_STARTS // 2]


def found_fault(run: Results) -> bool:
    """Whether an entrant failed its check, or one of ours went wrong further up a ladder."""
    for problem in run.problems:
        own = {entrant.name for entrant in problem.entrants if entrant.own}
        cells = (cell for workload in problem.workloads for cell in workload.cells if cell.entrant in own)
        if any(e.check.is_fault for e in problem.entrants) or any(c.status in ("wrong", "crash") for c in cells):
            return True
    return False
