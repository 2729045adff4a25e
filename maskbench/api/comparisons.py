"""`compare` and `assert_agree`: make a problem and entrants of plain functions, for the one check and race."""

import os
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, NamedTuple

from maskbench.api.result import Result
from maskbench.checking.check import DEFAULT_LIMIT, Options, run_trials, sources_for
from maskbench.checking.ruling.evidence import result_of
from maskbench.checking.ruling.trials import Trial
from maskbench.comparing.tolerance import Tolerance, checked_tolerance
from maskbench.contract.jobs import Function, Functions, Inputs, Raises
from maskbench.effort import BEFORE_A_QUICK_RACE, effort_of
from maskbench.entrants.entrant import Entrant, function_entrant
from maskbench.entrants.runnables import Unrunnable
from maskbench.entrants.variants import reference_entrant
from maskbench.loading.listed_functions import by_name, code_of, source_of
from maskbench.loading.short_form import build_problem, checked_raises, checked_sizes
from maskbench.loading.signatures import untyped_signature
from maskbench.problems.loaded import Level, LoadedProblem, ReferenceCode
from maskbench.profiling.profile import profiles
from maskbench.racing.race import count_steps, race
from maskbench.results.profiles import Profile
from maskbench.results.verdicts import CheckResult
from maskbench.supervising.launcher import INSIDE_A_WORKER, preload_for, shared_launcher
from maskbench.supervising.problem_process import supervised
from maskbench.system.blame import definition_of, error_text, place_of
from maskbench.system.capacity import MOST_THREADS, threads_asked_for
from maskbench.text.errors import BadInput
from maskbench.text.progress import progress as progress_bar
from maskbench.text.wording import excerpt
from maskbench.transport.sealing import unseal
from maskbench.transport.settings import Setting, current_settings
from maskbench.transport.user_code import loader_of

Generator = Callable[[int, Random], Any]
Accepts = Callable[[tuple[Any, ...], Any, Any], bool]
Equal = Callable[[Any, Any], bool]


def compare(
    functions: Functions,
    *,
    generate: Generator | None = None,
    sizes: Sequence[int] | None = None,
    inputs: Inputs | None = None,
    reference: Function | None = None,
    accepts: Accepts | None = None,
    timeout: float = DEFAULT_LIMIT,
    tolerance: Tolerance | None = None,
    equal: Equal | None = None,
    budget: float | None = None,
    progress: bool | None = None,
    raises: Raises = (),
    strict: bool = False,
    threads: int | None = None,
) -> Result:
    """Check the functions, then race those that pass. The last of the sizes is ranked.

    `functions` is a list, or a dict by name. `generate(size, rng)` returns a tuple of arguments. In place of that and
    `sizes`, `inputs` may list the arguments of some calls, or give them by name. `reference` races too,
    and decides what is right as far as it finishes. Past that, or without it, the functions must agree.
    `tolerance` is the relative bound for floats, or a pair of relative and absolute. `equal(got, expected)` or
    `accepts(args, got, expected)` replaces the usual rules. `timeout` is for one call and `budget` for all, in seconds.
    An exception in `raises` is an answer. `strict` also compares types, arguments afterwards, output and warnings.
    `threads` gives every library that many, in place of your own settings.
    A bar shows in a terminal or a notebook unless `progress` is False. True prints each step in a pipe too.

    A function that fails is listed in the result with its input. A mistake in the other arguments raises ValueError.
    """
    functions = by_name(functions)
    started, effort = (
        time.monotonic(),
        effort_of("usual", budget, call_limit=timeout, sampling_of_functions=BEFORE_A_QUICK_RACE),
    )
    rule = _rule_of_sameness(tolerance, equal, accepts)
    packed, entrants = _prepared(
        functions,
        _parts_for_inputs(generate, sizes, inputs),
        reference,
        rule,
        _conditions(timeout, raises, strict, threads),
    )
    with packed.opened() as problem:
        if (decider := reference_entrant(problem)) and reference not in functions.values():
            entrants.append(replace(decider, name="reference#2") if decider.name in functions else decider)
        fields = [(problem, entrants)]
        bar = progress_bar(count_steps(fields, effort), log=progress is True)
        with nullcontext(lambda text: None) if progress is False else bar as step:
            run = race(fields, effort, step=step, started=started)
    return Result(run, partial(_profiles, packed, {each.name: each for each in entrants}))


def assert_agree(
    functions: Functions,
    *,
    generate: Generator | None = None,
    sizes: Sequence[int] | None = None,
    inputs: Inputs | None = None,
    reference: Function | None = None,
    accepts: Accepts | None = None,
    timeout: float = DEFAULT_LIMIT,
    tolerance: Tolerance | None = None,
    equal: Equal | None = None,
    raises: Raises = (),
    strict: bool = False,
    threads: int | None = None,
) -> None:
    """Check the functions as `compare` does, with no race. Raises AssertionError with a small failing input.

    It raises too if nothing could be compared, and warns of any size at which nothing was.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    rule = _rule_of_sameness(tolerance, equal, accepts)
    packed, entrants = _prepared(
        functions,
        _parts_for_inputs(generate, sizes, inputs),
        reference,
        rule,
        _conditions(timeout, raises, strict, threads),
    )
    if len(entrants) == 1 and reference is None:
        raise BadInput("one function has nothing to agree with: add another, or a reference")
    with packed.opened() as problem:
        with sources_for(problem, options := Options(timeout)) as sources:
            trials = run_trials(sources, entrants, options)
            results = [result_of(trial, sources.reference.why_silent) for trial in trials]
        error = _assertion_error(trials, results)
    if error:
        raise error
    for result in results:
        for doubt in _doubts(result, has_reference=reference is not None):
            warnings.warn(doubt, stacklevel=2)


def _assertion_error(trials: list[Trial], results: list[CheckResult]) -> AssertionError | None:
    if not (faults := [each for each in results if each.is_fault]):
        return None
    from maskbench.report.terminal import verdict_text

    error = AssertionError("\n".join(verdict_text(each).removeprefix(each.problem).lstrip() for each in faults))
    failure = next((trial.failure for trial in trials if trial.failure), None)
    error.input = unseal(failure.case.args) if failure else None  # type: ignore[attr-defined]
    return error


def _parts_for_inputs(generate: Generator | None, sizes: Sequence[int] | None, inputs: Inputs | None) -> dict[str, Any]:
    """Return what makes the inputs, named as the parts of a bench file are."""
    if inputs is not None and generate is None and sizes is None:
        return {"INPUTS": inputs}
    if inputs is None and generate is not None:
        return {"generate": generate, "SIZES": checked_sizes("sizes", sizes)}
    raise BadInput("give either generate and sizes, or inputs")


def _rule_of_sameness(tolerance: Tolerance | None, equal: Equal | None, accepts: Accepts | None) -> dict[str, Any]:
    """Return the rule for comparing answers, named as the parts of a problem's file are."""
    rule = {"TOLERANCE": checked_tolerance("tolerance", tolerance), "equal": equal, "accepts": accepts}
    if sum(part is not None for part in rule.values()) > 1:
        raise BadInput("give only one of tolerance, equal and accepts")
    return rule


def _doubts(result: CheckResult, has_reference: bool) -> Iterator[str]:
    """Yield what a pass leaves open."""
    assert result.evidence
    if result.message:
        yield f"{result.name} was not compared on every input. {' '.join(result.message.splitlines())}"
    if result.evidence.left_out:
        yield f"For {result.name}, this was not compared: {'; '.join(result.evidence.left_out)}."
    if has_reference and "the reference" not in result.evidence.sources:
        yield f"{result.name} agrees with the other functions, but the reference gave no answer to compare it with."


class _Conditions(NamedTuple):
    """How the functions are run, and how closely their calls are compared."""

    timeout: float
    raises: tuple[str, ...]
    level: Level
    threads: int | None


def _conditions(timeout: float, raises: Raises, strict: bool, threads: int | None) -> _Conditions:
    if not timeout > 0:
        raise BadInput(f"timeout must be above 0, not {timeout}")
    if not isinstance(strict, bool):
        raise BadInput(f"strict must be True or False, not {excerpt(strict)}")
    if threads is not None and not (type(threads) is int and 1 <= threads <= MOST_THREADS):
        raise BadInput(f"threads must be a whole number from 1 to {MOST_THREADS}, not {excerpt(threads)}")
    level: Level = "strict" if strict else "rivals"
    return _Conditions(timeout, checked_raises("raises", raises), level, threads or threads_asked_for())


class _PackedProblem(NamedTuple):
    """All that is needed to open the problem, now or again later."""

    loader: bytes
    place: str
    conditions: _Conditions
    reference: ReferenceCode | None

    @contextmanager
    def opened(self) -> Iterator[LoadedProblem]:
        timeout, raises, level, threads = self.conditions
        with (
            shared_launcher(preload_for(self.loader, threads)),
            supervised(self.loader, self.place, max(timeout, DEFAULT_LIMIT)) as problem,
        ):
            yield replace(
                problem, name="functions", reference_code=self.reference, raises=raises, level=level, threads=threads
            )


def _profiles(
    packed: _PackedProblem, entrants: dict[str, Entrant], names: list[str], size: int | None
) -> list[Profile]:
    with packed.opened() as problem:
        return [
            each.profile
            for each in profiles(problem, [entrants[name] for name in names], packed.conditions.timeout, size)
        ]


def _prepared(
    functions: Functions,
    inputs: dict[str, Any],
    reference: Function | None,
    rule: dict[str, Any],
    conditions: _Conditions,
) -> tuple[_PackedProblem, list[Entrant]]:
    if os.environ.get(INSIDE_A_WORKER):
        raise BadInput('a worker imported the file that calls this: put the call under if __name__ == "__main__"')
    named = by_name(functions)
    settings = current_settings(with_threads=conditions.threads is None)
    entrants = [_entrant(name, function, settings) for name, function in named.items()]
    parts = {**inputs, **rule}
    signature = untyped_signature(reference or next(iter(named.values())))
    make = partial(build_problem, "Your functions", parts, signature)
    loader = _pickled(f"{'generate' if 'generate' in inputs else 'an input'}, equal or accepts", make, settings)
    place = place_of(inputs["generate"]) if "generate" in inputs else ""
    return _PackedProblem(loader, place, conditions, _reference_code(reference, settings)), entrants


def _pickled(name: str, make: Callable[[], Any], settings: list[Setting]) -> bytes:
    try:
        return loader_of(make, settings)
    except Exception as error:
        cause = f"{name} cannot be sent to another process, since it uses something that cannot be pickled"
        advice = "Make that inside the function, or move both to a module that can be imported"
        raise BadInput(f"{cause} ({error_text(error)}). {advice}.") from None


def _entrant(name: str, function: Function, settings: list[Setting]) -> Entrant:
    try:
        return function_entrant(code_of(name, function, _pickled(name, lambda: function, settings)))
    except BadInput as error:
        return function_entrant(code_of(name, function, b""), Unrunnable(str(error)))


def _reference_code(reference: Function | None, settings: list[Setting]) -> ReferenceCode | None:
    if reference is None:
        return None
    loader = _pickled("reference", lambda: reference, settings)
    return ReferenceCode(*definition_of(reference), source_of(reference), loader, is_general=True)
