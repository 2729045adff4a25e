"""Wrap a problem that has no types, so that it makes sealed inputs and opens answers only to compare them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from maskbench.comparing import Difference, difference_between
from maskbench.contract import Args
from maskbench.drawing.recipes import Drawn, Recipe
from maskbench.loading.short_form import INPUTS_AT_EACH_SIZE
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.blame import blaming_the_problem, definition_of, error_text, is_users_file, place_of
from maskbench.text.errors import ProblemError
from maskbench.text.wording import input_text, value_text
from maskbench.transport.answers import plain
from maskbench.transport.sealed import Layouts, Sealed, bytes_in
from maskbench.transport.sealing import seal, seal_arguments, unseal
from maskbench.worker.pasting import as_code

_LEAST_BYTES_TO_KEEP = 64 << 10  # a larger input lies in a file, so keeping it is free and making it again is slow
_MOST_BYTES_FOR_SEVERAL = 8 << 20  # past this one input is timed at a size, since each worker holds them all


def with_sealed_values(problem: LoadedProblem, values_folder: Path) -> LoadedProblem:
    """Return the problem with its functions changed to take and give sealed values."""
    large: dict[Recipe, Drawn] = {}  # which the check and the race share

    def sealed(args: Args, origin: Recipe | int) -> Args:
        try:
            return seal_arguments(args, values_folder, origin)
        except (OSError, MemoryError):
            raise
        except Exception as error:
            cause = f"what generate returns cannot be sent to another process ({error_text(error)})"
            raise ProblemError(f"{cause}: return a list or a path, and make the rest in the functions") from None

    def draw(recipe: Recipe) -> Drawn:
        assert problem.draw
        if recipe in large:
            return large[recipe]
        drawn = problem.draw(recipe)
        drawn = drawn._replace(args=sealed(drawn.args, recipe._replace(is_recorded=False)))
        if bytes_in(drawn.args) > _LEAST_BYTES_TO_KEEP and not recipe.is_recorded:
            large[recipe] = drawn
        return drawn

    def inputs(size: int) -> list[Args]:
        first = draw(Recipe(size)).args
        count = 1 if bytes_in(first) > _MOST_BYTES_FOR_SEVERAL else INPUTS_AT_EACH_SIZE
        return [first, *(draw(Recipe(size, seed)).args for seed in range(1, count))]

    def difference(args: Args, got: Sealed, expected: Sealed) -> Difference | None:
        """Compare two answers. One from another side is opened with this side's classes only if they still fit it."""
        if not (got.portable and expected.portable):
            return difference_when_opened(args, got, expected)
        by_state = difference_between(unseal(got.portable), unseal(expected.portable), problem.tolerance)
        if by_state is None or _have_changed(got.layouts, expected.layouts):
            return by_state
        found = difference_when_opened(args, got, expected)
        return found if found is None or found.is_certain else by_state

    def difference_when_opened(args: Args, got: Sealed, expected: Sealed) -> Difference | None:
        own_rule = problem.accepts or problem.equal
        is_users = own_rule is not None and is_users_file(str(definition_of(own_rule)[0]))
        doing = "comparing two answers"
        if own_rule:
            given = f"given the answer {value_text(got.shown, 40)} to {input_text(args, 40)}"
            doing = f"{given}, {'accepts' if problem.accepts else 'equal'}"
        try:
            opened = [unseal(each, may_share=True) for each in (args if problem.accepts else (), got, expected)]
        except (ImportError, AttributeError) as error:  # such as a class that only an old commit has
            return Difference(f"an answer cannot be opened here ({error_text(error)})", is_certain=False)
        with blaming_the_problem(doing, place_of(own_rule) if is_users else ""):
            return problem.difference(*opened)

    def accepts(args: Args, *answers: Any) -> bool:
        assert problem.accepts
        return problem.accepts(unseal(args), *(plain(unseal(each), keep_objects=True) for each in answers))

    examples = [
        (sealed(args, place), seal(answer, values_folder)) for place, (args, answer) in enumerate(problem.edge_cases())
    ]
    return replace(
        problem,
        example=next(iter(examples), None),
        edge_cases=lambda: examples,
        draw=draw,
        workloads={name: replace(each, inputs=inputs) for name, each in problem.workloads.items()},
        accepts=accepts if problem.accepts else None,
        values_folder=values_folder,
        compare_sealed=difference,
        input_as_code=lambda args: as_code(unseal(args, may_share=True), values_folder.parent),
    )


def _have_changed(ours: Layouts, theirs: Layouts) -> bool:
    """Return whether a class that both answers use has other attributes in one than in the other."""
    shared = {name for name, _ in ours} & {name for name, _ in theirs}
    return any(name in shared for name, _ in ours ^ theirs)
