"""Say so when a function fails only on inputs that are smaller than any size that was asked for."""

from maskbench.checking.cases.case import Case
from maskbench.checking.ruling.sampling import hold_to
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import Trial

_TRIED_AT_ITS_SIZE = 5
_SECONDS = 2.0  # its owner is waiting for a failure that is known already


def say_if_it_fails_only_below_the_sizes(
    trial: Trial, trials: list[Trial], cases: list[Case], sources: Sources
) -> None:
    problem, failure = trial.problem, trial.failure
    if problem.has_types or trial.obstacle or not (failure and failure.case.recipe) or failure.case.is_empty:
        return
    first, size = problem.first_workload.sizes[0], failure.case.size(problem)
    if size >= first:
        return
    others = [each for each in trials if each is not trial and not (each.obstacle or each.entrant.policy.is_earlier)]

    def held_to(some: list[Case]) -> Trial:
        answered = list(sources.with_answers(some, trial.entrant))
        rivals = others if any(case.source is None for case in answered) else []
        return hold_to([trial, *rivals], answered, sources, _SECONDS)[0]

    # A fault that is rare at this size may be as rare at any other, where a few cases would not show it.
    alike = [case for case in cases if case.size(problem) == size and case.recipe and case.recipe.style == "uniform"]
    failed = sum(held_to([case]).failure is not None for case in alike[:_TRIED_AT_ITS_SIZE])
    if 2 * failed <= len(alike[:_TRIED_AT_ITS_SIZE]):
        return
    if (part := held_to([case for case in cases if case.size(problem) >= first])).verdict == "ok":
        trial.notes.append(
            f"It fails only below the sizes that were asked for: on most inputs of size {size:,}, and on none of "
            f"{part.compared.total():,} from size {first:,} up. If it is not meant for so small an input, begin "
            f"generate with: assert size >= {first}"
        )
