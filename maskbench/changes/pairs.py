"""One function or variant on two sides, the new and the old, and their race."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from maskbench.catalogue.header import variant_files
from maskbench.changes.finding import FoundJob
from maskbench.changes.opening import runnable_on
from maskbench.changes.remaking import SidesProblem
from maskbench.checking.check import DEFAULT_LIMIT
from maskbench.contract import Workload
from maskbench.effort import effort_of
from maskbench.entrants.entrant import Entrant, function_entrant
from maskbench.entrants.policy import EARLIER_FUNCTION, EARLIER_VARIANT
from maskbench.entrants.runnables import Unrunnable
from maskbench.entrants.variants import read_variant
from maskbench.problems.loaded import FunctionCode, LoadedProblem
from maskbench.problems.same_calls import Compared
from maskbench.racing.race import race
from maskbench.results import ProblemResult
from maskbench.sides.side import Side
from maskbench.system.checkout import is_checkout

_FAR_PAST_THE_FACTOR = 3  # times; a pilot can be out by nearly this much on a busy machine


class Pair(NamedTuple):
    new: Entrant
    old: Entrant | None  # None for a variant whose file is new


def function_in(side: Side, job: FoundJob, code: FunctionCode) -> Entrant:
    """Return the side's version of one of the job's functions."""
    return _in_side(side, function_entrant(code, runnable_on(side, job, code)))


def committed_function(on_its_side: SidesProblem, job: FoundJob, code: FunctionCode) -> Entrant:
    """Return a commit's function of this name, which is given inputs of its own side's making."""
    return replace(function_in(on_its_side.side, job, code), own_input=on_its_side.own_input)


def variants_in(side: Side, folder: Path) -> dict[str, Entrant]:
    """Return the side's variants by name. `folder` is the problem's, in the working tree."""
    return {file.stem: _in_side(side, read_variant(file)) for file in variant_files(side.place_of(folder))}


def built_in_variants(side: Side, folder: Path) -> dict[str, Entrant]:
    """Return our own variants at a commit of maskbench, each to be built and imported by that commit's own code."""
    checkout = side.checkout if is_checkout(side.checkout) else None
    return {file.stem: read_variant(file, checkout) for file in variant_files(side.place_of(folder))}


def _in_side(side: Side, entrant: Entrant) -> Entrant:
    runnable = Unrunnable(f"it does not build: {side.build_failure}") if side.build_failure else entrant.runnable
    return replace(entrant, runnable=runnable, environment=side.environment)


def pair_of(new: Entrant, old: Entrant | None) -> Pair:
    policy = EARLIER_FUNCTION if new.policy.is_judged else EARLIER_VARIANT
    return Pair(new, old and replace(old, name=f"{old.name} before", policy=policy))


def code_of_pair(problem: LoadedProblem, pair: Pair) -> FunctionCode | None:
    return next((code for code in problem.functions if code.name == pair.new.name), None)


def race_pair(
    problem: LoadedProblem, pair: Pair, factor: float, takes_every_measure: bool = False, times_start_up: bool = True
) -> ProblemResult:
    """Check the pair, and race it if there are two. The record's first entrant is the new one.

    A gate takes every measure, as closely as its factor needs. History takes one, as closely as it can.
    """
    code = code_of_pair(problem, pair)
    problem = replace(narrowed(problem, pair), level="gate")
    effort = effort_of(
        "gate", call_limit=(code and code.timeout) or DEFAULT_LIMIT, close_ratio=_FAR_PAST_THE_FACTOR * factor
    )
    # A benchmark's start-up is mostly its suite's own set-up, which its author chose not to time.
    times_start_up = times_start_up and problem.answers != "collected"
    effort = replace(effort, factor=factor if takes_every_measure else None, times_start_up=times_start_up)
    return race([(problem, [*filter(None, pair)])], effort, last_stage="race" if pair.old else "check").problems[0]


def with_any_answer_right(problem: LoadedProblem) -> LoadedProblem:
    """Return the problem as it is needed to time two versions whose answers are meant to differ."""
    if problem.compare_calls:
        return replace(problem, compare_calls=lambda args, got, expected, varying: Compared(None))
    return replace(problem, accepts=lambda args, got, expected: True)


def narrowed(problem: LoadedProblem, pair: Pair) -> LoadedProblem:
    """Keep each workload's ranked size. For a variant, add the last size below its comfortable one, as in asv."""
    if problem.has_named_inputs:
        return problem
    workloads, comfortable_size = {}, pair.new.header.comfortable_size
    for name, workload in problem.workloads.items():
        smallest, largest = workload.sizes[0], workload.ranked_size
        if comfortable_size:
            largest = max((size for size in workload.full_sizes if size < comfortable_size), default=smallest)
        for size in sorted({min(workload.ranked_size, largest), largest}):
            sizes = sorted({min(smallest, size), size}) if comfortable_size else workload.sizes
            at_size = f"{problem.size_name} {size:,}"
            label = f"{name}, {at_size}" if comfortable_size else at_size
            workloads[label] = Workload(workload.description, workload.inputs, sizes, sizes, size)
    return replace(problem, workloads=workloads, counted_size=None, answer_map=None, claims=tuple)
