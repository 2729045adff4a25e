"""Judge the working tree against a commit: check each entrant that has changed, and race it against its old self."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from maskbench.analysis.ranking import was_busy
from maskbench.catalogue.build import BuildError, binary_of, refresh
from maskbench.catalogue.checkout import is_checkout
from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.header import variant_files
from maskbench.catalogue.tools import scratch_folder, several_at_once
from maskbench.changes import pairs, usage
from maskbench.changes.copies import Copy, copy_of
from maskbench.changes.dependencies import dependencies
from maskbench.changes.finding import problems_in
from maskbench.changes.pairs import Pair
from maskbench.checking.check import DEFAULT_LIMIT
from maskbench.contract import Problem
from maskbench.gate.rulings import Findings, Ruling, rulings_on
from maskbench.sides import repository
from maskbench.text.errors import ProblemError
from maskbench.worker.launcher import one_launcher
from maskbench.worker.problem_code import open_problem
from maskbench.worker.supervisor import Worker


@dataclass
class _Gate:
    root: Path
    factor: float
    changed: set[Path]
    copies: tuple[Copy, Copy]  # the new and the old
    say: Callable[[str], None]
    found: Findings
    working_files: set[Path] = field(default_factory=set)


def run_gate(root: Path, commit: str, files: list[Path], factor: float, say: Callable[[str], None]) -> Findings:
    """`files` are the problems to look at, or else every one in the repository is."""
    problems, changed = problems_in(root, files), repository.changed_files(root, commit)
    found = Findings([str(path.relative_to(root)) for path in problems])
    if is_checkout(root):  # following our own variants' imports is far quicker than running them all
        problems = [each for each in problems if each.is_file() or _changed_variants(each, root, changed)]
    if not (changed and problems):
        return found
    with scratch_folder() as scratch, one_launcher():
        new, old = (copy_of(root, side, scratch.resolve() / name) for side, name in ((None, "new"), (commit, "old")))
        for file in filter(Path.is_file, problems):
            new.borrow(file)
            old.borrow(file)
        if new.compiled_projects or old.compiled_projects:
            say("Building both sides.")
        several_at_once(lambda copy: copy.build_failure, (new, old))
        if new.build_failure:
            found.rulings.append(Ruling("the working tree", "build", "broken", failure=new.build_failure))
            return found
        gate = _Gate(root, factor, changed, (new, old), say, found, repository.working_files(root))
        for path in problems:
            _judge_problem(gate, path)
        found.hide_folders([new.folder, old.folder])
    return found


def _changed_variants(folder: Path, root: Path, changed: set[Path]) -> list[Path]:
    return [file for file in variant_files(folder) if not changed.isdisjoint(dependencies(file, root))]


def _judge_problem(gate: _Gate, path: Path) -> None:
    new, old = gate.copies
    is_ours = is_checkout(gate.root) and path.parent == gate.root / "impls"
    opening = open_problem(str(path)) if is_ours else open_problem(str(new.place_of(path)), tree=new.tree_for(path))
    try:
        with opening as problem:
            if path.is_file():
                found = [(pair, False) for pair in pairs.function_pairs(problem, path, new, old)]
            else:
                found = list(_variant_pairs(gate, path, is_ours))
            for pair, is_known_to_differ in found:
                rivals = [other.old for other, _ in found if other is not pair and other.old and path.is_file()]
                _judge_pair(gate, problem, pair, rivals, is_known_to_differ, has_new_cases=path in gate.changed)
    except ProblemError as error:
        raise ProblemError(str(error).replace(f"{new.folder}/", "")) from None


def _variant_pairs(gate: _Gate, folder: Path, is_ours: bool) -> Iterator[tuple[Pair, bool]]:
    changed = _changed_variants(folder, gate.root, gate.changed)
    for source in folder.glob("*.pyx") if is_ours else ():
        if gate.changed.isdisjoint(dependencies(source, gate.root)):  # so it need not be compiled again
            with suppress(BuildError, OSError):  # the check reports a failed build
                refresh(folder, source)
                shutil.copy(binary_of(source), gate.copies[1].place_of(folder))
    for file in changed if is_ours else variant_files(folder):
        yield pairs.variant_pair(file, *gate.copies), file in changed


def _judge_pair(
    gate: _Gate, problem: Problem, pair: Pair, rivals: list[Entrant], is_known_to_differ: bool, has_new_cases: bool
) -> None:
    def is_same() -> bool:
        if is_known_to_differ or pair.old is None:
            return False
        usage.require_its_own_code(pair.old, gate.copies[1], gate.working_files)
        return usage.have_used_the_same(pair.new, pair.old, gate.copies, gate.changed)

    name = f"{problem.name} {pair.new.name}"
    can_both_run = is_known_to_differ or all(several_at_once(lambda side: _try_out(problem, side), pair))
    is_unchanged = can_both_run and is_same() and not usage.may_import(pair.new, gate.copies[0], gate.changed)
    if not is_unchanged or has_new_cases:
        gate.say(f"{name}: checking" + (" and racing" if not is_unchanged else ""))
        record = pairs.race_pair(problem, pair, gate.factor, is_timed=not is_unchanged)
        if record.entrants[0].check.verdict == "unverified" and record.entrants[-1].check.verdict == "broken":
            # It is new, but the file's other functions do the same job.
            for rival in [each for each in rivals if _try_out(problem, each)][:1]:
                checked = pairs.race_pair(problem, Pair(pair.new, rival), gate.factor, is_timed=False)
                record.entrants[0] = checked.entrants[0]
        if pair.old and is_known_to_differ:
            usage.require_its_own_code(pair.old, gate.copies[1], gate.working_files)
        is_unchanged = can_both_run and is_same()
        gate.found.rulings += rulings_on(record, gate.factor, is_unchanged)
        gate.found.was_busy |= was_busy(record)
    gate.found.unchanged += [name] * is_unchanged
    for side, copy in zip(pair, gate.copies, strict=True):
        used = usage.files_used(side, copy) if side else []
        gate.found.files_used |= {copy.name_of(file) for file in used}
        helpers = (file for file in used if file in copy.borrowed and copy is gate.copies[1])
        gate.found.borrowed |= {copy.name_of(file) for file in helpers} - set(gate.found.problems)


def _try_out(problem: Problem, entrant: Entrant | None) -> bool:
    """On an input of each size, to see which files it uses."""
    if entrant is None:
        return False
    workload, reach = problem.first_workload, entrant.header.comfortable_size or problem.first_workload.ranked_size
    with Worker(problem, entrant, DEFAULT_LIMIT) as worker:
        sizes = [size for size in workload.sizes if size <= min(reach, workload.ranked_size)] or workload.sizes[:1]
        return all(worker.check(workload.inputs(size)[0]).verdict == "ok" for size in sizes)
