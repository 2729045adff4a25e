"""Say so when a function fails only on inputs that are smaller than any size that was asked for."""

from maskbench.checking.cases.case import Case
from maskbench.checking.ruling.sampling import hold_to
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import Trial

_SECONDS = 2.0  # its owner is waiting for a failure that is known already


def say_if_it_fails_only_below_the_sizes(
    trial: Trial, trials: list[Trial], cases: list[Case], sources: Sources
) -> None:
    problem, failure = trial.problem, trial.failure
    if problem.has_types or trial.obstacle or not (failure and failure.case.recipe) or failure.case.is_empty:
        return
    first = problem.first_workload.sizes[0]
    if failure.case.size(problem) >= first or any(
        c.passed is False and c.case.size(problem) >= first for c in trial.calls
    ):
        return
    asked = list(sources.with_answers((case for case in cases if case.size(problem) >= first), trial.entrant))
    rivals = [each for each in trials if each is not trial and not (each.obstacle or each.entrant.policy.is_earlier)]
    needs_rivals = any(case.source is None for case in asked)
    part, *_ = hold_to([trial, *rivals] if needs_rivals else [trial], asked, sources, _SECONDS)
    if part.verdict == "ok":
        trial.notes.append(
            f"It fails only below the sizes that were asked for, and passes {part.compared.total():,} cases from size "
            f"{first:,} up. If it is not meant for so small an input, begin generate with: assert size >= {first}"
        )
