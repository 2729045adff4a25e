"""The history of the functions that bench files list, in any repository.

A machine's speed drifts between commits, and can hide a step. So each function is raced against its last self that was
timed, and its time is that one's multiplied by their ratio.
"""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from maskbench.changes import pairs, selection
from maskbench.changes.added_costs import explain, ruling_to_explain
from maskbench.changes.borrowing import borrow, borrow_bench_files
from maskbench.changes.finding import FoundJob
from maskbench.changes.judging import Matter, Ruling, rule_on
from maskbench.changes.on_a_side import verdicts_on
from maskbench.changes.opening import one_for_each_job, open_job
from maskbench.changes.remaking import sides_problem
from maskbench.changes.steps import is_a_step
from maskbench.problems.loaded import FunctionCode, LoadedProblem
from maskbench.results import HISTORY_VERSION, Change, History, Series
from maskbench.results.profiles import AddedCost
from maskbench.sides import repository
from maskbench.sides.making import SideMaker, side_maker
from maskbench.sides.opened import missed_files_note, require_its_own_files
from maskbench.sides.side import Side
from maskbench.supervising.launcher import shared_launcher
from maskbench.text.errors import BadInput, ProblemError

# Every commit gets the working tree's copies of these, so a commit that changes nothing else runs just as the last did.
_ABOUT_THE_PROJECT = re.compile(
    r"(readme|changelog|changes|news|history|contributing|licen[cs]e)(\.(md|rst|txt))?", re.I
)


class HistoryRequest(NamedTuple):
    """What the command line asks of history."""

    commits: list[str]  # oldest first
    jobs: list[FoundJob]
    factor: float
    only: list[str]
    copy: list[Path]


@dataclass
class Tracked:
    """One function, and what is known of it so far."""

    job: FoundJob
    code: FunctionCode
    series: Series
    choice: selection.Choice
    last_side: Side | None = None  # on which it was last timed


def track(root: Path, request: HistoryRequest, say: Callable[[str], None]) -> tuple[History, list[Tracked]]:
    """Time each function at each commit."""
    with side_maker(root, [job.path for job in request.jobs], request.copy) as maker:
        working = maker.make(None)
        if working.build_failure:
            raise BadInput(f"the working tree, which makes the inputs, does not build: {working.build_failure}")
        try:
            tracked = _functions_of(working, request)
            _time_commits(maker, working, request, tracked, say)
        except ProblemError as error:
            if note := missed_files_note(working):
                raise BadInput(f"{error.without_blame}. {note}") from None
            raise
    known = repository.subjects_and_dates(root, request.commits)
    subjects, dates = ({commit: known[commit][part] for commit in request.commits} for part in (0, 1))
    return History(HISTORY_VERSION, subjects, [each.series for each in tracked], dates), tracked


def _functions_of(working: Side, request: HistoryRequest) -> list[Tracked]:
    """Return a series for each function that is chosen, and for each of its named inputs."""
    tracked, choice = [], selection.choice_in(working.working, request.only, request.factor)
    names_seen = set[str]()
    for job in one_for_each_job(working, request.jobs):
        try:
            with open_job(working, job, choice) as problem:
                size = None if problem.has_named_inputs else problem.first_workload.ranked_size
        except ProblemError:
            if choice.selects(job, ""):
                raise
            continue
        for name, reason, is_broken in problem.left_unrun:
            if is_broken and choice.selects(job, name):
                raise BadInput(f"{name} cannot be imported: {working.with_repository_paths(reason)}")
        for code in (code for code in problem.functions if choice.selects(job, code.name)):
            names_seen |= selection.names_for(working.working, job, code.name)
            series = (Series("", "", job.name, code.name, workload, {}, size=size) for workload in problem.workloads)
            tracked += [Tracked(job, code, each, choice) for each in series if not code.measures_only_memory]
    if not tracked:
        choice.require_a_match(names_seen)
        raise BadInput("no job has a function to time: history draws no peakmem_ benchmark")
    return tracked


def _time_commits(
    maker: SideMaker, working: Side, request: HistoryRequest, tracked: list[Tracked], say: Callable[[str], None]
) -> None:
    root, sides, notes = working.working, list[Side](), set[str]()
    files = repository.working_files(root)
    prose = {file.name for file in files if file.parent == root and _ABOUT_THE_PROJECT.fullmatch(file.name)}
    for number, (before, commit) in enumerate(zip([None, *request.commits], request.commits, strict=False), 1):
        say(f"[{number}/{len(request.commits)}] {commit[:7]}")
        is_alike = before and prose.issuperset(repository.changed_between(root, before, commit))
        if before and is_alike and not selection.accepted_in_commits(root, before, commit):
            for each in tracked:
                _repeat_the_last(each.series, before, commit)
            continue
        sides.append(side := maker.make(commit))
        borrow_bench_files(side, request.jobs, files)
        for name in prose:
            borrow(side, root / name)
        with shared_launcher():
            for job in dict.fromkeys(each.job for each in tracked):
                with open_job(working, job, tracked[0].choice) as problem:
                    for each in [each for each in tracked if each.job == job]:
                        _time_one(problem, each, side)
        for each_side in sides:
            require_its_own_files(each_side)
        if (note := missed_files_note(side)) and note not in notes:
            notes.add(note)
            say(note)
        for spent in set(sides) - {each.last_side for each in tracked}:
            sides.remove(spent)
            shutil.rmtree(spent.folder, ignore_errors=True)


def _repeat_the_last(series: Series, before: str, commit: str) -> None:
    if before in series.seconds:
        series.seconds[commit] = series.seconds[before]
    else:
        series.gaps[commit] = series.gaps[before]


def _time_one(problem: LoadedProblem, tracked: Tracked, side: Side) -> None:
    """Give the function a time at this side's commit, or a gap."""
    factor = tracked.choice.factor_for(tracked.job, tracked.code.name, problem.factor)
    problem = replace(problem, workloads={tracked.series.workload: problem.workloads[tracked.series.workload]})
    series, earlier, commit = tracked.series, tracked.last_side, side.commit
    assert commit
    ruling, lines = _ruling(problem, tracked, side, earlier or side, factor)
    if ruling.is_accepted and ruling.reason:
        series.accepted[commit] = f"{ruling.words}: {ruling.reason}"
    if earlier and ruling.timing:
        before = next(reversed(series.seconds))
        series.seconds[commit] = series.seconds[before] * ruling.timing.ratio.value
        if is_a_step(ruling.timing.ratio, factor):
            series.changes.append(Change(before, commit, ruling.timing.ratio.value, None, confirmed=True, lines=lines))
    else:
        if earlier and ruling.status == 0:  # nothing is wrong with it, but its earlier self is no measure for it
            ruling, _ = _ruling(problem, tracked, side, side, factor)
        if ruling.timing is None:
            series.gaps[commit] = _gap_text(ruling)
            return
        series.seconds[commit] = ruling.timing.after
    tracked.last_side = side


def _ruling(
    problem: LoadedProblem, tracked: Tracked, side: Side, earlier: Side, factor: float
) -> tuple[Ruling, list[AddedCost]]:
    """Return the ruling on this side against the earlier, and the lines that account for a step up."""
    job, name = tracked.job, tracked.code.name
    assert side.commit and earlier.commit
    accepted = selection.accepted_in_commits(side.working, earlier.commit, side.commit)
    is_accepted = not selection.names_for(side.working, job, name).isdisjoint(accepted)
    with sides_problem(side, job) as at_the_commit, sides_problem(earlier, job) as before:
        pair = pairs.pair_of(*(pairs.committed_function(each, job, tracked.code) for each in (at_the_commit, before)))
        verdicts = partial(verdicts_on, earlier, job, tracked.choice, name)
        matter = Matter(problem, pair, factor, True, is_accepted, lambda: verdicts() == ["wrong"])
        [ruling] = rule_on(matter)
        if earlier is side or not ruling_to_explain([ruling]):
            return ruling, []
        return ruling, explain(problem, pair, ruling, earlier.checkout, side.checkout).lines


def _gap_text(ruling: Ruling) -> str:
    openings = {"changed answer": "its answers differ: ", "cannot be compared": "its answers cannot be compared: "}
    reason = ruling.reason.replace("broken: it does not build", "it does not build", 1)
    if reason.startswith("broken: "):
        return "it cannot be imported: " + reason.strip().rpartition("\n")[2].removeprefix("broken: ")
    return openings.get(ruling.words, "") + reason
