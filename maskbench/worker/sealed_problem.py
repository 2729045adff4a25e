"""Wrap a problem that has no types, so that it makes sealed inputs and opens answers only to compare them."""

from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from maskbench.comparing import Difference, Rules, difference_between, tally_of
from maskbench.contract import Args
from maskbench.drawing.generators import draw_allowed
from maskbench.drawing.recipes import Drawn, Recipe
from maskbench.loading.short_form import INPUTS_AT_EACH_SIZE, named_workload
from maskbench.problems.left_out import Varying
from maskbench.problems.loaded import LoadedProblem
from maskbench.problems.same_calls import Compared, compare_calls, varying_values
from maskbench.system.blame import blaming_the_problem, definition_of, error_text, is_users_file, place_of
from maskbench.text.errors import ProblemError
from maskbench.transport.records import CallRecord
from maskbench.transport.sealed import Origin, Sealed, SealedArgs, bytes_in
from maskbench.transport.sealing import seal_answer, seal_arguments, unseal
from maskbench.worker.pasting import as_code
from maskbench.worker.probes import timed

_LEAST_BYTES_TO_KEEP = 64 << 10  # a larger input lies in a file, so keeping it is free and making it again is slow
_LOOKS_TIMED = 2  # the first may also load code
_MOST_BYTES_FOR_SEVERAL = 8 << 20  # past this one input is timed at a size, since each worker holds them all


def with_sealed_values(problem: LoadedProblem, values_folder: Path) -> LoadedProblem:
    """Return the problem with its functions changed to take and give sealed values."""
    large: dict[Recipe, Drawn] = {}  # which the check and the race share

    def sealed(args: Args, origin: Origin) -> Args:
        try:
            return seal_arguments(args, values_folder, origin)
        except (OSError, MemoryError):
            raise
        except Exception as error:
            what = f"the input {origin}" if isinstance(origin, str) else "what generate returns"
            cause = f"{what} cannot be sent to another process ({error_text(error)})"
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

    def compare(args: Args, got: CallRecord, expected: CallRecord, varying: Varying) -> Compared:
        with blaming_its_own_rule(args, got):
            return compare_calls(problem, args, got, expected, varying)

    def accepts(args: Args, got: CallRecord, expected: CallRecord) -> bool:
        assert problem.accepts
        if got.answer is None or expected.answer is None or got.answer.shown is None:
            return True  # it is never asked about an exception, or about two calls that gave nothing
        with blaming_its_own_rule(args, got):
            return bool(problem.accepts(unseal(args), unseal(got.answer), unseal(expected.answer)))

    def blaming_its_own_rule(args: Args, got: CallRecord) -> AbstractContextManager[None]:
        if (own_rule := problem.accepts or problem.equal) is None:
            return nullcontext()
        given = f"given the answer {got.text} to {args.sealed.text if isinstance(args, SealedArgs) else args}"
        place = place_of(own_rule) if is_users_file(str(definition_of(own_rule)[0])) else ""
        return blaming_the_problem(f"{given}, {'accepts' if problem.accepts else 'equal'}", place)

    def compare_inputs(first: Sealed, second: Sealed) -> Difference | None:
        ours, theirs = (unseal(each, may_share=True) for each in (first, second))
        return tally_of(ours, theirs, Rules(are_arguments=True)).difference()

    def time_looks(args: Args, answer: Sealed) -> tuple[float, float]:
        """Return the seconds to compare an answer with a copy of itself for the first time, and then again."""
        given, times = unseal(args) if problem.accepts else (), []
        for _ in range(_LOOKS_TIMED):
            pair = unseal(answer), unseal(answer)
            times.append([timed(look, (given, *pair)).cost / 2 for _ in range(2)])
        return min(first for first, _ in times), min(again for _, again in times)

    def look(args: Args, got: Any, expected: Any) -> None:
        with suppress(Exception):  # a comparison that counts says what is wrong
            if problem.accepts:
                problem.accepts(args, got, expected)
            else:
                (problem.equal or difference_between)(got, expected)

    examples = [
        (sealed(args, place), CallRecord(seal_answer(answer, values_folder)))
        for place, (args, answer) in enumerate(problem.edge_cases())
    ]
    if problem.has_named_inputs:
        workloads = {name: named_workload(sealed(each.inputs(1)[0], name)) for name, each in problem.workloads.items()}
    else:
        workloads = {name: replace(each, inputs=inputs) for name, each in problem.workloads.items()}
    return replace(
        problem,
        example=next(iter(examples), None),
        edge_cases=lambda: examples,
        draw=draw if problem.draw else None,
        draw_allowed=partial(draw_allowed, draw, problem.judge.allows) if problem.draw else None,
        workloads=workloads,
        accepts=accepts if problem.accepts else None,
        values_folder=values_folder,
        compare_calls=compare,
        varying_values=varying_values if problem.answers == "collected" else None,
        compare_inputs=compare_inputs,
        time_looks=time_looks,
        input_as_code=lambda args: as_code(unseal(args, may_share=True), values_folder.parent),
    )
