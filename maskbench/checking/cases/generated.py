"""The cases that come from a problem's generator: many at the smallest sizes, and a few at each larger one."""

from collections.abc import Iterator
from contextlib import suppress

from maskbench.checking.cases.case import Case
from maskbench.contract import Args
from maskbench.drawing.recipes import STYLES, Recipe
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.blame import place_text
from maskbench.text.errors import ProblemError
from maskbench.transport.answers import are_equal, plain
from maskbench.transport.sealed import SealedArgs, bytes_in
from maskbench.transport.sealing import identity_of

# From the least size up; that has few inputs, and a brute force slows at each step.
_CASES_AT_SMALL_SIZES = (20, 48, 48, 48, 32, 16, 8, 4)
_LARGEST_WITH_MANY_CASES = 1000  # a generator that starts above this has no cheap sizes
_CASES_AT_LARGER_SIZES = 3  # each from fresh state; the streams then give every size its share
_STEP_BETWEEN_SIZES = 1.3  # small enough that an exponential reference stops near its limit
_MOST_BYTES_FOR_SEVERAL = 100_000  # past this, a size has one case


def _counts_at_small_sizes(problem: LoadedProblem) -> dict[int, int]:
    return dict(zip(range(problem.least_size, _LARGEST_WITH_MANY_CASES), _CASES_AT_SMALL_SIZES, strict=False))


def sizes_to_check(problem: LoadedProblem) -> list[int]:
    """Return the smallest sizes and the problem's own, with more between for a reference that stops short."""
    workload, small = problem.first_workload, _counts_at_small_sizes(problem)
    between = [max(small, default=problem.least_size)]
    while between[-1] < workload.ranked_size:
        between.append(round(between[-1] * (_STEP_BETWEEN_SIZES if between[-1] < 40 else 3)))
    return sorted(size for size in {*small, *between, *workload.sizes} if size <= workload.ranked_size)


def _recipes(problem: LoadedProblem) -> Iterator[Recipe]:
    counts = _counts_at_small_sizes(problem)
    for size in sizes_to_check(problem):
        count = counts.get(size, _CASES_AT_LARGER_SIZES)
        yield from (Recipe(size, seed, STYLES[seed % len(STYLES)]) for seed in range(count))


def is_small(problem: LoadedProblem, size: int) -> bool:
    return size < problem.least_size + len(_CASES_AT_SMALL_SIZES)


def generated_cases(problem: LoadedProblem) -> list[Case]:
    if problem.has_named_inputs:
        return [Case(each.inputs(1)[0], fresh=True, name=name) for name, each in problem.workloads.items()]
    if problem.draw is None:
        return []
    sizes = sizes_to_check(problem)
    cases: dict[str | bytes, Case] = {}
    largest = problem.draw(Recipe(sizes[-1])).args  # first, so that one past the limits is refused at once
    last_bytes = 0
    for recipe in _recipes(problem):
        if last_bytes > _MOST_BYTES_FOR_SEVERAL and recipe.seed:
            continue
        args = largest if recipe == Recipe(sizes[-1]) else problem.draw(recipe).args
        last_bytes = bytes_in(args)
        if problem.judge.allows(*args):
            cases.setdefault(
                identity_of(args),
                Case(args, fresh=not is_small(problem, recipe.size), recipe=recipe),
            )
    _require_repeatable(problem, [case for case in cases.values() if not case.fresh][-3:])
    return [*(case for key, case in _empty_cases(problem).items() if key not in cases), *cases.values()]


def _empty_cases(problem: LoadedProblem) -> dict[str | bytes, Case]:
    """Return the gate's cases of size 0, if the generator can make any. A rival need not be meant for them."""
    cases: dict[str | bytes, Case] = {}
    if problem.draw and problem.level == "gate" and not problem.has_types and problem.least_size == 1:
        with suppress(ProblemError):
            for recipe in (Recipe(0, seed, style) for seed, style in enumerate(STYLES)):
                args = problem.draw(recipe).args
                cases.setdefault(identity_of(args), Case(args, recipe=recipe))
    return cases


def _require_repeatable(problem: LoadedProblem, cases: list[Case]) -> None:
    for case in cases:
        assert problem.draw and case.recipe
        again = problem.draw(case.recipe).args
        if not _are_alike(problem, again, case.args):
            cause = "generate gives another input each time: take every random choice from its rng"
            raise ProblemError(cause, place_text(problem.path) if problem.path else "")


def _are_alike(problem: LoadedProblem, first: Args, second: Args) -> bool:
    """Return whether two draws gave one input. An object with no == may hold a serial number, and is let pass."""
    if not (isinstance(first, SealedArgs) and isinstance(second, SealedArgs) and problem.compare_inputs):
        return are_equal(plain(first), plain(second))
    found = None if first.sealed == second.sealed else problem.compare_inputs(first.sealed, second.sealed)
    return found is None or not found.is_certain or found.within == "state"
