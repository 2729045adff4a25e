"""Judge the working tree against a commit: check every function on both sides, and race the two versions of each."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import NamedTuple

from maskbench.changes import pairs, selection
from maskbench.changes.borrowing import Borrowed, bench_file_of, borrow_bench_files
from maskbench.changes.finding import HOW_TO_START, FoundJob, committed_jobs, counterpart, working_jobs
from maskbench.changes.gate import built_in
from maskbench.changes.gate.wording import GateResult, GateRow, listed
from maskbench.changes.judging import Matter, Ruling, rule_on
from maskbench.changes.on_a_side import listed_names, verdicts_on
from maskbench.changes.pairs import Pair
from maskbench.changes.remaking import SidesProblem, sides_problem
from maskbench.contract import Problem as Problem
from maskbench.problems.loaded import LoadedProblem
from maskbench.sides import repository
from maskbench.sides.making import side_maker
from maskbench.sides.opened import missed_files_note, require_its_own_files
from maskbench.sides.opening import open_in_side
from maskbench.sides.side import Side
from maskbench.supervising.launcher import shared_launcher
from maskbench.supervising.problem_process import open_problem
from maskbench.system.checkout import is_checkout
from maskbench.text.errors import BadInput, ProblemError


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
    say: Callable[[str], None]
    names_seen: set[str] = field(default_factory=set)

    def is_selected(self, job: FoundJob, function: str) -> bool:
        self.names_seen |= selection.names_for(self.root, job, function)
        return selection.is_selected(self.root, job, function, self.request.only)

    def is_accepted(self, job: FoundJob, function: str) -> bool:
        return not self.accepted.isdisjoint(selection.names_for(self.root, job, function))


def run_gate(root: Path, request: GateRequest, say: Callable[[str], None]) -> GateResult:
    commit = repository.merge_base(root, request.base)
    jobs = working_jobs(root, request.files)
    accepted = {*request.accepted, *selection.accepted_in_commits(root, commit, "HEAD")}
    found = GateResult(commit, request.base, request.factor)
    with side_maker(root, [job.path for job in jobs], request.copy) as maker, shared_launcher():
        sides = maker.check_out(commit) if all(_is_ours(root, job) for job in jobs) else maker.check_out(commit, None)
        old, new = sides[0], sides[1] if len(sides) > 1 else None
        if not (committed := committed_jobs(old)) and not jobs:
            raise BadInput(f"this repository has no file that lists FUNCTIONS and SIZES: {HOW_TO_START}")
        say(f"Installing {commit[:7]}{' and the working tree' if new else ''}.")
        maker.install(sides)
        gate = _Gate(request, root, new, old, accepted, say)
        if gate.new and (row := _failed_build(gate.new, old)):
            found.rows.append(row)
            return found
        borrowed = _rule_on_all(gate, jobs, committed, found.rows)
        require_its_own_files(old)
        if request.only is not None and not any(request.only.lower() in name.lower() for name in gate.names_seen):
            raise BadInput(f"--only {request.only!r} matches no job and no function")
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
    removed = [] if gate.request.files else [job for job in committed if job not in earlier.values()]
    base_lists = {job: _listed_at_the_base(gate, job) for job in (*filter(None, earlier.values()), *removed)}
    borrowed = borrow_bench_files(gate.old, jobs, repository.working_files(gate.root))
    for job, at_the_base in earlier.items():
        rows += _rule_on_job(gate, job, base_lists[at_the_base] if at_the_base else [])
    for job in removed:
        rows += _removed(gate, job, base_lists[job] or [""])
    return borrowed


def _listed_at_the_base(gate: _Gate, job: FoundJob) -> list[str] | None:
    return list(pairs.variants_in(gate.old, job.path)) if _is_ours(gate.root, job) else listed_names(gate.old, job)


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
            file = bench_file_of(job) or job.path
            with open_in_side(gate.new, job.path) as problem, sides_problem(gate.old, file) as at_the_base:
                found = list(_pairs_of(gate.new, at_the_base, job, problem))
                rows += _changed_tolerance(gate, job, problem, at_the_base)
                names = [pair.new.name for pair in found]
                rows += _rule_on_pairs(gate, job, problem, found, base_lists)
    except ProblemError as error:
        if not any([gate.is_selected(job, name) for name in ("", *(base_lists or ()))]) and not rows:  # noqa: C419 (each name is noted)
            return rows
        works_at_the_base = not _is_ours(gate.root, job) and {"ok", "unverified"} & set(verdicts_on(gate.old, job))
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
    if file := bench_file_of(job):
        for code in problem.functions:
            yield pairs.pair_of(pairs.function_in(new, file, code), pairs.committed_function(at_the_base, code))


def _rule_on_pairs(
    gate: _Gate, job: FoundJob, problem: LoadedProblem, found: list[Pair], base_lists: list[str] | None
) -> Iterator[GateRow]:
    def is_wrong_at_the_base(name: str) -> bool:
        return _is_ours(gate.root, job) or verdicts_on(gate.old, job, name) == ["wrong"]

    for pair in found:
        if gate.is_selected(job, name := pair.new.name):
            gate.say(f"{job.name} {name}: checking and racing")
            is_listed, is_accepted = base_lists is None or name in base_lists, gate.is_accepted(job, name)
            is_wrong = partial(is_wrong_at_the_base, name)
            matter = Matter(
                problem, pair, gate.request.factor, is_listed, is_accepted, is_wrong, takes_every_measure=True
            )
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
    for folder, failure in gate.new.failed_builds.items() if gate.new else ():
        name = "The project" if folder == gate.root else str(folder.relative_to(gate.root))
        yield f"{name} cannot be built, so its source was imported as it is: {failure.output.splitlines()[0]}"
    if borrowed.replaced:
        yield f"Both sides ran the working tree's {listed(borrowed.replaced)}, so no change there was judged."
    if borrowed.helpers:
        yield f"The base lacks {listed(borrowed.helpers)}, and borrowed it from the working tree."
    for name in sorted(gate.accepted - gate.names_seen):
        advice = "".join(f": did you mean {each}?" for each in get_close_matches(name, gate.names_seen, 1))
        yield f"{name} was accepted, and is the name of nothing here{advice or '.'}"
