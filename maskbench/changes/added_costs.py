"""Say which lines account for what a change added. This comes after the ruling, and never alters it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from maskbench.changes.diffs import Diff, Match
from maskbench.changes.judging import Ruling
from maskbench.changes.pairs import Pair, narrowed
from maskbench.changes.steps import FAILING
from maskbench.contract import OutOfRange
from maskbench.entrants.entrant import Entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.profiling.in_worker.sampling import Place
from maskbench.profiling.measures import Calls, Costs, find_costs
from maskbench.profiling.sizes import least_input
from maskbench.profiling.wording import FEWEST_SAMPLES, times
from maskbench.results.profiles import AddedCost
from maskbench.supervising.launcher import workers_for
from maskbench.supervising.worker import Worker
from maskbench.system.tools import several_at_once
from maskbench.text.errors import BadInput

SECONDS_TO_EXPLAIN = 9
_LONGEST_CALL = 0.5  # in seconds; of several sizes that got slower, a quicker one is profiled
_MOST_LINES, _LEAST_SHARE = 4, 0.08
_STANDARD_ERRORS = 3  # of sampling, by which a line must have grown
_MORE = 1.1  # times; runs are exact, but for those of a loop's last turn and the like
_DEARER = 1.3  # times; a line's time is only sampled
_MOST_CHARACTERS = 120


class Explanation(NamedTuple):
    lines: list[AddedCost]
    failure: str = ""  # why there are none


class _Version(NamedTuple):
    """One side's costs, with its files named as the repository names them."""

    stacks: list[tuple[list[Place], float]]
    runs: Counter[Place] | None
    match: Callable[[str, int], Match]
    cost_of_a_sample: float  # 0 for memory, which is measured exactly

    def runs_by_match(self) -> Counter[Match]:
        """Return how often each line ran. A stretch ran as often as its busiest line."""
        runs = Counter[Match]()
        for place, count in (self.runs or Counter()).items():
            runs[self.match(*place)] = max(runs[self.match(*place)], count)
        return runs


def ruling_to_explain(rulings: list[Ruling]) -> Ruling | None:
    """Return the one among a function's rulings that a profile sees best, if any is of a cost that grew."""

    def merit(ruling: Ruling) -> tuple[bool, bool, bool, float]:
        assert ruling.timing
        is_a_call, seconds = ruling.measure in ("repeated", "first"), ruling.timing.after
        return (
            is_a_call,
            seconds < _LONGEST_CALL,
            ruling.measure == "repeated",
            min(seconds, _LONGEST_CALL**2 / seconds),
        )

    return max((each for each in rulings if each.words in (*FAILING, "more memory")), key=merit, default=None)


def explain(problem: LoadedProblem, pair: Pair, ruling: Ruling, old_top: Path, new_top: Path) -> Explanation:
    """Profile both versions in the ruling's measure, and return the few lines that account for the difference."""
    assert pair.old and ruling.timing
    costs = {pair.old: Costs(), pair.new: Costs()}
    try:
        calls = _calls_of(narrowed(problem, pair), pair, ruling)
        with workers_for(SECONDS_TO_EXPLAIN):
            several_at_once(
                lambda each: find_costs(Worker(problem, each, SECONDS_TO_EXPLAIN), calls, costs[each]), costs
            )
    except (BadInput, OutOfRange, OSError) as error:
        return Explanation([], str(error))
    old, new = costs.values()
    is_memory, timing, diff = ruling.measure == "memory", ruling.timing, Diff(old_top, new_top)
    if not (new.stacks if is_memory else new.samples >= FEWEST_SAMPLES and old.samples):
        return Explanation([], new.failure or old.failure or f"{SECONDS_TO_EXPLAIN} s gave too few samples of its code")
    before = _version(pair.old, old, old_top, diff.of_old, None if is_memory else timing.before)
    after = _version(pair.new, new, new_top, diff.of_new, None if is_memory else timing.after)
    lines = list(_added_costs(before, after, diff, len(calls.inputs), is_memory))
    return Explanation(lines, "" if lines else "it is spread over many")


def _calls_of(problem: LoadedProblem, pair: Pair, ruling: Ruling) -> Calls:
    assert ruling.measure and ruling.at and pair.old
    workload, size = ruling.at
    inputs = problem.workloads[workload].inputs(size)
    least = least_input(problem, problem.workloads[workload].ranked_size if ruling.measure == "start-up" else size)
    # A side's own inputs are made now, by a process that must outlast those that are profiled.
    for own_input in filter(None, (pair.old.own_input, pair.new.own_input)):
        for args in inputs if least is None else [*inputs, least]:
            own_input(args)
    return Calls(ruling.measure, inputs, least)


def _version(
    entrant: Entrant, costs: Costs, top: Path, match: Callable[[str, int], Match], seconds: float | None
) -> _Version:
    """Return the costs by the repository's paths. Times are scaled to add up to the race's."""

    def named(file: str) -> str:
        name = entrant.environment.with_repository_paths(file) if entrant.environment else file
        return name.removeprefix(f"{top}/")

    files = {frame.file for stack in costs.stacks for frame in stack} | {file for file, _ in costs.runs or ()}
    names, scale = {file: named(file) for file in files}, seconds / sum(costs.stacks.values()) if seconds else 1
    stacks = [([(names[f.file], f.line) for f in stack], cost * scale) for stack, cost in costs.stacks.items()]
    runs = costs.runs and Counter({(names[file], line): count for (file, line), count in costs.runs.items()})
    return _Version(stacks, runs, match, seconds / costs.samples if seconds else 0)


def _added_costs(before: _Version, after: _Version, diff: Diff, inputs: int, is_memory: bool) -> Iterator[AddedCost]:
    """Yield the lines that cost more than they did, the most first."""
    are_counted = before.runs is not None and after.runs is not None
    old_runs, new_runs = before.runs_by_match(), after.runs_by_match()
    old, new = (
        _charges(each, lambda match: not are_counted or new_runs[match] > _MORE * old_runs[match])
        for each in (before, after)
    )
    added = {
        place: cost * (1 - sum(old[match].values()) / sum(lines.values()))
        for match, lines in new.items()
        for place, cost in lines.items()
        if cost
    }
    total = sum(cost for _, cost in after.stacks) - sum(cost for _, cost in before.stacks)
    costliest = sorted(added, key=added.__getitem__, reverse=True)[:_MOST_LINES]
    whole = max(total, sum(max(0, added[place]) for place in costliest))  # other lines may have got cheaper
    for place in costliest:
        if total <= 0 or added[place] < _LEAST_SHARE * total:
            return
        match, runs_before, runs_after, cause = after.match(*place), None, None, ""
        cost, earlier = new[match][place], sum(old[match].values())
        error = math.sqrt(cost * after.cost_of_a_sample + earlier * before.cost_of_a_sample)
        if added[place] < _STANDARD_ERRORS * error:
            continue
        if is_memory:
            cause = "it raises the peak"
        elif are_counted and after.runs and after.runs[place]:  # a compiled line has no count
            runs_before, runs_after = round(old_runs[match] / inputs), max(1, round(after.runs[place] / inputs))
            cause = _cause(old_runs[match], after.runs[place], earlier and cost / earlier, match.is_changed)
        text, share = diff.new_text(*place)[:_MOST_CHARACTERS], round(added[place] / whole, 3)
        yield AddedCost(*place, text, added[place], share, match.is_changed, runs_before, runs_after, cause)


def _charges(version: _Version, runs_more_often: Callable[[Match], bool]) -> dict[Match, dict[Place, float]]:
    """Charge each stack to its innermost line.

    Where that line is as it was and only runs more often, the nearest changed line that calls it is charged instead.
    """
    charges: dict[Match, dict[Place, float]] = defaultdict(lambda: defaultdict(float))
    for stack, cost in version.stacks:
        place = stack[0]
        if runs_more_often(version.match(*place)):
            place = next((each for each in stack if version.match(*each).is_changed), place)
        charges[version.match(*place)][place] += cost
    return charges


def _cause(runs_before: int, runs_after: int, costlier: float, is_changed: bool) -> str:
    """Say whether it runs more often, or each run costs more. `costlier` is 0 if it took no time that was seen."""
    if not runs_before:
        return "it is new" if is_changed else "it did not run before"
    more_often = runs_after / runs_before
    said = [f"it runs {times(more_often)} as often"] if more_often > _MORE else []
    if costlier / more_often > _DEARER or not said:
        said.append(f"each run costs {times(costlier / more_often)} as much" if costlier else "each run costs more")
    return ", and ".join(said)
