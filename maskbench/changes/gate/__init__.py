"""Judge the working tree against a commit: check every function on both sides, and race the two versions of each."""

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path

from maskbench.changes import pairs, selection
from maskbench.changes.borrowing import Borrowed, borrow_bench_files
from maskbench.changes.finding import NOTHING_TO_RUN, FoundJob, committed_jobs, counterpart, working_jobs
from maskbench.changes.gate.jobs import removed_rows, rule_on_job
from maskbench.changes.gate.state import Gate, GateRequest, is_ours
from maskbench.changes.gate.wording import GateResult, GateRow
from maskbench.changes.judging import Ruling
from maskbench.changes.on_a_side import listed_names
from maskbench.changes.opening import one_for_each_job
from maskbench.sides import repository
from maskbench.sides.making import side_maker
from maskbench.sides.opened import missed_files_note, require_its_own_files
from maskbench.sides.side import Side
from maskbench.supervising.launcher import shared_launcher
from maskbench.text.errors import BadInput
from maskbench.text.wording import first_few


def run_gate(root: Path, request: GateRequest, say: Callable[[str], None]) -> GateResult:
    commit = repository.merge_base(root, request.base)
    jobs = working_jobs(root, request.files)
    accepted = {*request.accepted, *selection.accepted_in_commits(root, commit, "HEAD")}
    choice = selection.choice_in(root, request.only, request.factor)
    found = GateResult(commit, request.base, request.factor)
    with side_maker(root, [job.path for job in jobs], request.copy) as maker, shared_launcher():
        sides = maker.check_out(commit) if all(is_ours(root, job) for job in jobs) else maker.check_out(commit, None)
        old, new = sides[0], sides[1] if len(sides) > 1 else None
        if not (committed := committed_jobs(old)) and not jobs:
            raise BadInput(NOTHING_TO_RUN)
        say(f"Installing {commit[:7]}{' and the working tree' if new else ''}.")
        maker.install(sides)
        gate = Gate(request, root, new, old, accepted, choice, say)
        if gate.new and (row := _failed_build(gate.new, old)):
            found.rows.append(row)
            return found
        jobs = list(one_for_each_job(new, jobs)) if new else jobs
        borrowed = _rule_on_all(gate, jobs, list(one_for_each_job(old, committed)), found.rows)
        require_its_own_files(old)
        choice.require_a_match(gate.names_seen)
        if not found.rows and not all(is_ours(root, job) for job in jobs):
            raise BadInput(" ".join(["no job has a function to run, of those that were picked.", *gate.notes]))
        found.notes += filter(None, _notes(gate, borrowed))
    return found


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


def _rule_on_all(gate: Gate, jobs: list[FoundJob], committed: list[FoundJob], rows: list[GateRow]) -> Borrowed:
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
        rows += rule_on_job(gate, job, base_lists[at_the_base] if at_the_base else [])
    for job in removed:
        rows += removed_rows(gate, job, base_lists[job] or [""])
    return borrowed


def _listed_at_the_base(gate: Gate, job: FoundJob) -> list[str] | None:
    return (
        list(pairs.variants_in(gate.old, job.path))
        if is_ours(gate.root, job)
        else listed_names(gate.old, job, gate.choice)
    )


def _notes(gate: Gate, borrowed: Borrowed) -> Iterator[str]:
    sides = [gate.old, *filter(None, [gate.new])]
    yield missed_files_note(*sides)
    yield from gate.notes
    for folder, failure in gate.new.failed_builds.items() if gate.new else ():
        name = "The project" if folder == gate.root else str(folder.relative_to(gate.root))
        yield f"{name} cannot be built, so its source was imported as it is: {failure.output.splitlines()[0]}"
    if borrowed.replaced:
        yield f"Both sides ran the working tree's {first_few(borrowed.replaced)}, so no change there was judged."
    if borrowed.helpers:
        yield f"The base lacks {first_few(borrowed.helpers)}, and borrowed it from the working tree."
    for name in sorted(gate.choice.factors.keys() - gate.names_seen) if not gate.request.files else ():
        yield f"{name} has a factor in [tool.maskbench], and is the name of nothing here."
    for text in gate.choice.unmatched(gate.names_seen):
        yield f"{text} was picked to be run, and matches no job and no function."
    for name in sorted(gate.accepted - gate.names_seen):
        advice = "".join(f": did you mean {each}?" for each in _nearest(name, gate.names_seen)[:1])
        yield f"{name} was accepted, and is the name of nothing here{advice or '.'}"


def _nearest(name: str, known: set[str]) -> list[str]:
    """Return the known names that hold this one, the shortest first, or else those that are spelt nearly alike."""
    holding = sorted((each for each in known if name in each), key=lambda each: (len(each), each))
    return holding or get_close_matches(name, known, cutoff=0.8)
