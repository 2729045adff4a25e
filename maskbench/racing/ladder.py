"""Time entrants up one workload's sizes, by the rules in docs/method.md."""

import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from maskbench.checking.cases import Case
from maskbench.checking.referee import Referee
from maskbench.contract import Args, Problem, Workload
from maskbench.contract.answers import UNKNOWN, as_json_value
from maskbench.contract.drawing import Recipe
from maskbench.results import REACH_SECONDS, Cell, Settings
from maskbench.text.wording import input_text, mismatch_text
from maskbench.worker.outcome import Outcome
from maskbench.worker.supervisor import Worker

_CLIMB_SECONDS = 0.1  # past the headline size, a default run drops whoever takes longer
_BATCH_SECONDS = 0.005
_HEADLINE_BATCH_SECONDS = 0.025
_LONG_CALL_SECONDS = 0.05  # a first call this long is a sample in itself


def climb(
    problem: Problem,
    workload: Workload,
    workers: list[Worker],
    referee: Referee,
    settings: Settings,
    announce: Callable[[int], None],
) -> Iterator[list[Cell]]:
    """Yields each size's cells. Up to the headline size, only a failure stops an entrant."""
    for size in workload.full_sizes if settings.full else workload.sizes:
        announce(size)
        if not workers:
            continue
        inputs = workload.inputs(size)
        cells = measure(inputs, size, size == workload.headline, workers, referee, settings)
        for worker, cell in cells.items():
            judged = (problem.judge.allows(*args) and worker.entrant.is_meant_for(problem, args) for args in inputs)
            if cell.status in ("wrong", "crash") and worker.entrant.policy.is_judged and not all(judged):
                cell.message = f"Past the judge's limits, so no fault there: {cell.message}"
        yield list(cells.values())
        budget = REACH_SECONDS if settings.full else _CLIMB_SECONDS
        workers = [
            worker
            for worker, cell in cells.items()
            if cell.status in ("ok", "unverified") and (size < workload.headline or cell.slowest <= budget)
        ]


def measure(
    inputs: list[Args],
    size: int,
    headline: bool,
    workers: list[Worker],
    referee: Referee,
    settings: Settings,
) -> dict[Worker, Cell]:
    batch = _HEADLINE_BATCH_SECONDS if headline else _BATCH_SECONDS
    cells = {worker: Cell(worker.entrant.name, size, "unverified") for worker in workers}
    first = {worker: _first_round(worker, inputs, batch, cells[worker], referee) for worker in _shuffled(workers)}
    finished = {worker: outcomes for worker, outcomes in first.items() if outcomes}
    agreed = []
    for index, args in enumerate(inputs if finished else []):
        answers = {worker.entrant: outcomes[index].answer for worker, outcomes in finished.items()}
        expected, disagreement = referee.settle(Case(args, recipe=Recipe(size)), answers)
        if disagreement:
            evidence = f"at {input_text(as_json_value(args), 60)} the answers differ: {disagreement}"
            for worker in finished:
                _stop(cells[worker], Outcome("wrong", message=evidence))
            return cells
        agreed.append(expected)
    rounds = {}
    for worker, outcomes in finished.items():
        cells[worker].status = "unverified" if any(each is UNKNOWN for each in agreed) else "ok"
        if _record(referee.problem, cells[worker], inputs, outcomes, agreed):
            cost = sum(outcome.seconds for outcome in outcomes)
            rounds[worker] = _rounds(cost, headline, len(finished), settings)
    for number in range(1, settings.rounds):
        for worker in _shuffled([each for each in rounds if number < rounds[each]]):
            if not _record(
                referee.problem, cells[worker], inputs, (worker.time(i, batch) for i in range(len(inputs))), agreed
            ):
                del rounds[worker]
    return cells


def _shuffled(workers: list[Worker]) -> list[Worker]:
    return random.sample(workers, len(workers))


def _first_round(worker: Worker, inputs: list[Args], batch: float, cell: Cell, referee: Referee) -> list[Outcome]:
    """Takes the memory and the answers, and warms the entrant up. Empty if the entrant fails."""
    outcomes: list[Outcome] = []
    outcome = worker.hold(inputs)
    while outcome.verdict == "ok" and len(outcomes) < len(inputs):
        outcome = worker.measure_memory(len(outcomes))
        if outcome.memory is not None:
            cell.memory = max(cell.memory or 0, outcome.memory)
        if outcome.verdict == "ok" and outcome.seconds < _LONG_CALL_SECONDS:
            outcome = worker.time(len(outcomes), batch)
        outcomes.append(outcome)
    if outcome.verdict != "ok":
        if worker.entrant.policy.decides and referee.reference:
            referee.reference.note_failure(Case(inputs[max(0, len(outcomes) - 1)], recipe=Recipe(cell.size)), outcome)
            outcome.verdict = "memory" if outcome.verdict == "crash" else outcome.verdict  # its stack ran out
        _stop(cell, outcome)
        return []
    return outcomes


def _record(problem: Problem, cell: Cell, inputs: list[Args], outcomes: Iterable[Outcome], agreed: list[Any]) -> bool:
    """Add a round, if every answer in it is the verified one."""
    sample = []
    for args, outcome, expected in zip(inputs, outcomes, agreed, strict=True):
        if outcome.verdict == "timeout" and cell.samples:
            return False  # so near the limit that noise decides; the rounds that it finished stand
        if outcome.verdict == "ok" and expected is not UNKNOWN and not problem.is_right(args, outcome.answer, expected):
            mismatch = mismatch_text(as_json_value(expected), as_json_value(outcome.answer))
            outcome = Outcome("wrong", message=f"at {input_text(as_json_value(args), 60)}: {mismatch}")
        if outcome.verdict != "ok":
            _stop(cell, outcome)
            return False
        sample.append(max(1e-9, float(f"{outcome.seconds:.5g}")))
    cell.samples.append(sample)
    return True


def _stop(cell: Cell, outcome: Outcome) -> None:
    cell.status, cell.message, cell.samples, cell.memory = outcome.verdict, outcome.message, [], None


def _rounds(cost: float, headline: bool, entrants: int, settings: Settings) -> int:
    """Slow cells get fewer rounds. A small field has more time for each."""
    if headline:
        fewest, budget = (6, max(15, 90 / entrants)) if settings.full else (4, max(2, 60 / entrants))
    else:
        fewest, budget = (2, 2) if settings.full else (1, 1)
    return max(fewest, min(settings.rounds, int(budget / max(cost, 1e-9))))
