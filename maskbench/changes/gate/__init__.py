"""Judge the working tree against a commit: check every function on both sides, and race the two versions of each."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import NamedTuple

from maskbench.changes import pairs, selection
from maskbench.changes.borrowing import Borrowed, borrow_bench_files
from maskbench.changes.finding import NOTHING_TO_RUN, FoundJob, committed_jobs, counterpart, working_jobs
from maskbench.changes.gate import built_in
from maskbench.changes.gate.wording import GateResult, GateRow, listed
from maskbench.changes.judging import Matter, Ruling, rule_on
from maskbench.changes.on_a_side import listed_names, verdicts_on
from maskbench.changes.opening import one_for_each_job, open_job
from maskbench.changes.pairs import Pair
from maskbench.changes.remaking import SidesProblem, sides_problem
from maskbench.contract import Problem as Problem
from maskbench.problems.loaded import LoadedProblem
from maskbench.sides import repository
from maskbench.sides.making import side_maker
from maskbench.sides.opened import missed_files_note, require_its_own_files
from maskbench.sides.side import Side
from maskbench.supervising.launcher import shared_launcher
from maskbench.supervising.problem_process import open_problem
from maskbench.system.checkout import is_checkout
from maskbench.text.errors import BadInput, ProblemError
from maskbench.text.wording import duration

_SECONDS_FOR_A_BENCHMARK = 3  # a first estimate, which the run then corrects


class GateRequest(NamedTuple):
    """What the command line asks of the gate."""

    base: str
    files: list[Path]  # empty for every job in the repository
    factor: float
    only: str | None
    accepted: list[str]
    copy: list[Path]


@dataclass
class _Gate:
    request: GateRequest
    root: Path
    new: Side | None  # None if only our own variants are to be run, which are built in place
    old: Side
    accepted: set[str]
    choice: selection.Choice
    say: Callable[[str], None]
    notes: list[str] = field(default_factory=list)
    names_seen: set[str] = field(default_factory=set)

    def is_selected(self, job: FoundJob, function: str) -> bool:
        self.names_seen |= selection.names_for(self.root, job, function)
        return self.choice.selects(job, function)

    def is_accepted(self, job: FoundJob, function: str) -> bool:
        return not self.accepted.isdisjoint(selection.names_for(self.root, job, function))


def run_gate(root: Path, request: GateRequest, say: Callable[[str], None]) -> GateResult:
    commit = repository.merge_base(root, request.base)
    jobs = working_jobs(root, request.files)
    accepted = {*request.accepted, *selection.accepted_in_commits(root, commit, "HEAD")}
    choice = selection.choice_in(root, request.only, request.factor)
    found = GateResult(commit, request.base, request.factor)
    with side_maker(root, [job.path for job in jobs], request.copy) as maker, shared_launcher():
        sides = maker.check_out(commit) if all(_is_ours(root, job) for job in jobs) else maker.check_out(commit, None)
        old, new = sides[0], sides[1] if len(sides) > 1 else None
        if not (committed := committed_jobs(old)) and not jobs:
            raise BadInput(NOTHING_TO_RUN)
        say(f"Installing {commit[:7]}{' and the working tree' if new else ''}.")
        maker.install(sides)
        gate = _Gate(request, root, new, old, accepted, choice, say)
        if gate.new and (row := _failed_build(gate.new, old)):
            found.rows.append(row)
            return found
        jobs = list(one_for_each_job(new, jobs)) if new else jobs
        borrowed = _rule_on_all(gate, jobs, list(one_for_each_job(old, committed)), found.rows)
        require_its_own_files(old)
        choice.require_a_match(gate.names_seen)
        if not found.rows and not all(_is_ours(root, job) for job in jobs):
            raise BadInput("no job has a function to run, once those that were left out are set aside")
        found.notes += filter(None, _notes(gate, borrowed))
    return found


def _is_ours(root: Path, job: FoundJob) -> bool:
    return is_checkout(root) and job.path.parent == root / "impls"


def _failed_build(new: Side, old: Side) -> GateRow | None:
    for folder, failure in new.failed_builds.items():
        builds_at_the_base = folder not in old.failed_builds
        name = "the project" if folder == new.working else str(folder.relative_to(new.working))
        if failure.declares_a_build and builds_at_the_base:
            return GateRow(
                name, "", Ruling("fails", "does not build", f"the working tree does not build: {failure.output}")
            )
        if failure.is_fatal:
            return GateRow(
                name, "", Ruling("unusable", "builds on neither side", f"the build failed: {failure.output}")
            )
    return None


def _rule_on_all(gate: _Gate, jobs: list[FoundJob], committed: list[FoundJob], rows: list[GateRow]) -> Borrowed:
    """Add a row for each ruling. What the base lists is read first, since its bench files are then replaced."""
    earlier = {job: counterpart(job, jobs, committed) for job in jobs}
    unread = {job.path for job in jobs if job.key is None}  # if the working tree cannot run its JOBS, that is said
    removed = [job for job in committed if job not in earlier.values() and not (job.key and job.path in unread)]
    removed = [
        job for job in removed if not gate.request.files or (job.key and job.path in {each.path for each in jobs})
    ]
    for job, at_the_base in earlier.items():
        if at_the_base and job.is_a_suite and gate.request.files:
            earlier[job] = at_the_base._replace(files=tuple(file for file in at_the_base.files if file in job.files))
    base_lists = {job: _listed_at_the_base(gate, job) for job in (*filter(None, earlier.values()), *removed)}
    borrowed = borrow_bench_files(gate.old, jobs, repository.working_files(gate.root))
    for job, at_the_base in earlier.items():
        rows += _rule_on_job(gate, job, base_lists[at_the_base] if at_the_base else [])
    for job in removed:
        rows += _removed(gate, job, base_lists[job] or [""])
    return borrowed


def _listed_at_the_base(gate: _Gate, job: FoundJob) -> list[str] | None:
    return (
        list(pairs.variants_in(gate.old, job.path))
        if _is_ours(gate.root, job)
        else listed_names(gate.old, job, gate.choice)
    )


def _rule_on_job(gate: _Gate, job: FoundJob, base_lists: list[str] | None) -> list[GateRow]:
    """Return the rows for one job.

    `base_lists` is None if the base has the job and cannot load it. It is then taken to list everything.
    """
    rows: list[GateRow] = []
    try:
        if gate.new is None or _is_ours(gate.root, job):
            names, found = built_in.changed_pairs(gate.old, job.path)
            gate.is_selected(job, "")
            if found:
                with open_problem(str(job.path)) as problem:
                    rows += _rule_on_pairs(gate, job, problem, found, base_lists)
        else:
            with open_job(gate.new, job, gate.choice) as problem, sides_problem(gate.old, job) as at_the_base:
                found = list(_pairs_of(gate.new, at_the_base, job, problem))
                rows += _changed_tolerance(gate, job, problem, at_the_base)
                rows += _left_unrun(gate, job, problem, base_lists or [])
                broken = tuple(each.name for each in problem.left_unrun if each.is_broken)
                names = [pair.new.name for pair in found] + [name for name in base_lists or () if _is_in(name, broken)]
                rows += _rule_on_pairs(gate, job, problem, found, base_lists)
    except ProblemError as error:
        if not any([gate.is_selected(job, name) for name in ("", *(base_lists or ()))]) and not rows:  # noqa: C419 (each name is noted)
            return rows
        works_at_the_base = not _is_ours(gate.root, job) and (
            bool(base_lists)
            if job.is_a_suite
            else {"ok", "unverified", "not_checked"} & set(verdicts_on(gate.old, job, gate.choice))
        )
        ruling = Ruling("fails", "broken", error.without_blame)
        return [
            *rows,
            GateRow(
                job.name,
                "",
                ruling if works_at_the_base else Ruling("unusable", "works on neither side", ruling.reason),
            ),
        ]
    return rows + _removed(gate, job, [name for name in base_lists or () if name not in names])


def _pairs_of(new: Side, at_the_base: SidesProblem, job: FoundJob, problem: LoadedProblem) -> Iterator[Pair]:
    if job.has_variants:
        earlier = pairs.variants_in(at_the_base.side, job.path)
        yield from (pairs.pair_of(each, earlier.get(name)) for name, each in pairs.variants_in(new, job.path).items())
    for code in problem.functions:
        yield pairs.pair_of(pairs.function_in(new, job, code), pairs.committed_function(at_the_base, job, code))


def _is_in(name: str, modules: tuple[str, ...]) -> bool:
    return any(name.startswith((f"{module}.", f"{module}::", f"{module}/")) for module in modules)


def _left_unrun(gate: _Gate, job: FoundJob, problem: LoadedProblem, base_lists: list[str]) -> Iterator[GateRow]:
    """Yield a row for each of a suite's modules that cannot be imported, and note the kinds that are not ruled on."""
    kinds = defaultdict(list)
    for name, reason, is_broken in problem.left_unrun:
        listed_there = [each for each in base_lists if _is_in(each, (name,))]
        if not any([gate.is_selected(job, each) for each in (name, *listed_there)]):  # noqa: C419 (each name is noted)
            continue
        if is_broken:
            advice = f'Mend it, or add exclude = ["{name}"] under [tool.maskbench] in pyproject.toml'
            reason = f"{gate.new.with_repository_paths(reason) if gate.new else reason}. {advice}"
            yield GateRow(job.name, name, Ruling("fails" if listed_there else "unusable", "cannot be imported", reason))
        else:
            kinds[reason].append(name)
    gate.notes += [f"Benchmarks of the kind {kind} are not ruled on: {listed(names)}." for kind, names in kinds.items()]


def _rule_on_pairs(
    gate: _Gate, job: FoundJob, problem: LoadedProblem, found: list[Pair], base_lists: list[str] | None
) -> Iterator[GateRow]:
    def is_wrong_at_the_base(name: str) -> bool:
        return _is_ours(gate.root, job) or verdicts_on(gate.old, job, gate.choice, name) == ["wrong"]

    chosen, start = [pair for pair in found if gate.is_selected(job, pair.new.name)], time.monotonic()
    for done, pair in enumerate(chosen):
        name, progress = pair.new.name, ""
        if job.is_a_suite:
            each = (time.monotonic() - start + _SECONDS_FOR_A_BENCHMARK) / (done + 1)
            progress = f"[{done + 1}/{len(chosen)}, about {duration(each * (len(chosen) - done))} left] "
        gate.say(f"{progress}{job.name} {name}: checking and racing")
        is_listed, is_accepted = base_lists is None or name in base_lists, gate.is_accepted(job, name)
        factor, is_wrong = gate.choice.factor_for(job, name, problem.factor), partial(is_wrong_at_the_base, name)
        matter = Matter(problem, pair, factor, is_listed, is_accepted, is_wrong, takes_every_measure=True)
        yield from (GateRow(job.name, name, ruling) for ruling in rule_on(matter))


def _changed_tolerance(gate: _Gate, job: FoundJob, problem: LoadedProblem, at_the_base: SidesProblem) -> list[GateRow]:
    """Rule on a TOLERANCE that is imported from the project, since a change could loosen it to excuse itself."""
    if problem.tolerance is not None and problem.functions and gate.is_selected(job, ""):
        with suppress(ProblemError):  # the rulings on its functions say that the base cannot run it
            if (before := at_the_base.problem.tolerance) not in (None, problem.tolerance):
                reason = f"its TOLERANCE is {before} at the base, and {problem.tolerance} now"
                return [
                    GateRow(
                        job.name,
                        "",
                        Ruling("changed", "changed tolerance", reason, is_accepted=gate.is_accepted(job, "")),
                    )
                ]
    return []


def _removed(gate: _Gate, job: FoundJob, names: list[str]) -> list[GateRow]:
    reason = "the base lists it, and the working tree does not"
    return [
        GateRow(
            job.name, name, Ruling("changed", "removed or renamed", reason, is_accepted=gate.is_accepted(job, name))
        )
        for name in names
        if gate.is_selected(job, name)
    ]


def _notes(gate: _Gate, borrowed: Borrowed) -> Iterator[str]:
    sides = [gate.old, *filter(None, [gate.new])]
    yield missed_files_note(*sides)
    yield from gate.notes
    for folder, failure in gate.new.failed_builds.items() if gate.new else ():
        name = "The project" if folder == gate.root else str(folder.relative_to(gate.root))
        yield f"{name} cannot be built, so its source was imported as it is: {failure.output.splitlines()[0]}"
    if borrowed.replaced:
        yield f"Both sides ran the working tree's {listed(borrowed.replaced)}, so no change there was judged."
    if borrowed.helpers:
        yield f"The base lacks {listed(borrowed.helpers)}, and borrowed it from the working tree."
    for name in sorted(gate.choice.factors.keys() - gate.names_seen) if not gate.request.files else ():
        yield f"{name} has a factor in [tool.maskbench], and is the name of nothing here."
    for name in sorted(gate.accepted - gate.names_seen):
        advice = "".join(f": did you mean {each}?" for each in get_close_matches(name, gate.names_seen, 1))
        yield f"{name} was accepted, and is the name of nothing here{advice or '.'}"
