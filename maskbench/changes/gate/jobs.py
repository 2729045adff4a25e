"""Give the rows for one job: those of its functions, and of whatever it has lost or cannot import."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from maskbench.changes import pairs
from maskbench.changes.added_costs import explain, ruling_to_explain
from maskbench.changes.finding import FoundJob
from maskbench.changes.gate import built_in
from maskbench.changes.gate.state import Gate, is_ours
from maskbench.changes.gate.wording import GateRow
from maskbench.changes.judging import Matter, Ruling, rule_on
from maskbench.changes.on_a_side import verdicts_on
from maskbench.changes.opening import open_job
from maskbench.changes.pairs import Pair
from maskbench.changes.remaking import SidesProblem, sides_problem
from maskbench.problems.loaded import LoadedProblem
from maskbench.sides.side import Side
from maskbench.supervising.problem_process import open_problem
from maskbench.text.errors import ProblemError
from maskbench.text.wording import duration, first_few

_MOST_EXPLAINED = 5
_SECONDS_FOR_A_BENCHMARK = 2  # a first estimate, which the run then corrects


def rule_on_job(gate: Gate, job: FoundJob, base_lists: list[str] | None) -> list[GateRow]:
    """Return the rows for one job.

    `base_lists` is None if the base has the job and cannot load it. It is then taken to list everything.
    """
    rows: list[GateRow] = []
    if job.functions and not gate.selects_any(job, [*job.functions, *(base_lists or ())]):
        return rows
    try:
        if gate.new is None or is_ours(gate.root, job):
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
        if not gate.selects_any(job, ["", *(base_lists or ())]) and not rows:
            return rows
        works_at_the_base = not is_ours(gate.root, job) and (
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
    return rows + removed_rows(gate, job, [name for name in base_lists or () if name not in names])


def _pairs_of(new: Side, at_the_base: SidesProblem, job: FoundJob, problem: LoadedProblem) -> Iterator[Pair]:
    if job.has_variants:
        earlier = pairs.variants_in(at_the_base.side, job.path)
        yield from (pairs.pair_of(each, earlier.get(name)) for name, each in pairs.variants_in(new, job.path).items())
    for code in problem.functions:
        yield pairs.pair_of(pairs.function_in(new, job, code), pairs.committed_function(at_the_base, job, code))


def _is_in(name: str, modules: tuple[str, ...]) -> bool:
    return any(name.startswith((f"{module}.", f"{module}::", f"{module}/")) for module in modules)


def _left_unrun(gate: Gate, job: FoundJob, problem: LoadedProblem, base_lists: list[str]) -> Iterator[GateRow]:
    """Yield a row for each of a suite's modules that cannot be imported, and note the kinds that are not ruled on."""
    kinds = defaultdict(list)
    for name, reason, is_broken in problem.left_unrun:
        listed_there = [each for each in base_lists if _is_in(each, (name,))]
        if not gate.selects_any(job, [name, *listed_there]):
            continue
        if is_broken:
            advice = f'Mend it, or add exclude = ["{name}"] under [tool.maskbench] in pyproject.toml'
            reason = f"{gate.new.with_repository_paths(reason) if gate.new else reason}. {advice}"
            yield GateRow(job.name, name, Ruling("fails" if listed_there else "unusable", "cannot be imported", reason))
        else:
            kinds[reason].append(name)
    gate.notes += [
        f"Benchmarks of the kind {kind} are not ruled on: {first_few(names)}." for kind, names in kinds.items()
    ]


def _rule_on_pairs(
    gate: Gate, job: FoundJob, problem: LoadedProblem, found: list[Pair], base_lists: list[str] | None
) -> Iterator[GateRow]:
    def is_wrong_at_the_base(name: str) -> bool:
        return is_ours(gate.root, job) or verdicts_on(gate.old, job, gate.choice, name) == ["wrong"]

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
        # With named inputs start-up ends before any call, so it is the same for every such function in a file.
        shares_start_up = problem.has_named_inputs and not is_accepted
        rulings = rule_on(replace(matter, times_start_up=not (shares_start_up and (job.path, factor) in gate.started)))
        if shares_start_up and any(each.timing for each in rulings):
            gate.started.add((job.path, factor))
        yield from _explained(gate, matter, [GateRow(job.name, name, ruling) for ruling in rulings])


def _explained(gate: Gate, matter: Matter, rows: list[GateRow]) -> list[GateRow]:
    """Add the lines that account for a cost which fails the gate. Many functions often fail for one cause."""
    if (ruling := ruling_to_explain([row.ruling for row in rows if row.ruling.status])) is None:
        return rows
    gate.costlier += 1
    if gate.costlier == _MOST_EXPLAINED + 1:
        gate.notes.append(f"Lines are shown for the first {_MOST_EXPLAINED} that cost more. Pick another with --only.")
    if gate.costlier > _MOST_EXPLAINED:
        return rows
    gate.say(f"{rows[0].label}: finding the lines that cost more")
    new_top = gate.new.checkout if gate.new and matter.pair.new.environment else gate.root
    explanation = explain(matter.problem, matter.pair, ruling, gate.old.checkout, new_top)
    return [row._replace(explanation=explanation) if row.ruling is ruling else row for row in rows]


def _changed_tolerance(gate: Gate, job: FoundJob, problem: LoadedProblem, at_the_base: SidesProblem) -> list[GateRow]:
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


def removed_rows(gate: Gate, job: FoundJob, names: list[str]) -> list[GateRow]:
    reason = "the base lists it, and the working tree does not"
    return [
        GateRow(
            job.name, name, Ruling("changed", "removed or renamed", reason, is_accepted=gate.is_accepted(job, name))
        )
        for name in names
        if gate.is_selected(job, name)
    ]
