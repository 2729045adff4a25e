"""The one check, for every entrant: cases in, and a verdict with its evidence out."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, takewhile

from maskbench.checking.cases.case import Case
from maskbench.checking.cases.choosing import Cases
from maskbench.checking.cases.further import FurtherCases, quick_sizes
from maskbench.checking.explaining import diagnosis
from maskbench.checking.explaining.least_size import say_if_it_fails_only_below_the_sizes
from maskbench.checking.explaining.slow_inputs import search_for_slowest
from maskbench.checking.explaining.smaller import smaller_failure
from maskbench.checking.explaining.tolerances import add_the_least_tolerance
from maskbench.checking.ruling.agreement import settle_trials
from maskbench.checking.ruling.evidence import result_of
from maskbench.checking.ruling.forms import best_form
from maskbench.checking.ruling.in_place import in_place_form
from maskbench.checking.ruling.lengths import cases_to_run
from maskbench.checking.ruling.rules import ALWAYS_RAISES, apply_rules
from maskbench.checking.ruling.sampling import sample
from maskbench.checking.ruling.sources import Sources, open_sources
from maskbench.checking.ruling.trials import Trial, run_cases
from maskbench.effort import Effort, Sampling, effort_of
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.policy import FUNCTION, SOLUTION
from maskbench.problems.loaded import LoadedProblem
from maskbench.results.verdicts import CheckResult
from maskbench.supervising.worker import Worker
from maskbench.system.tools import most_at_once, several_at_once
from maskbench.text.errors import NothingToTime
from maskbench.transport.answers import UNKNOWN

DEFAULT_LIMIT = 10.0  # in seconds, for one call; five times a judge's usual limit, to allow for a slow machine
_LEAST_REFERENCE_SECONDS = 2.0  # so that a short --timeout does not silence the reference
_LEAST_QUICK_SECONDS = 25  # so that a short --timeout does not shorten the list of cases
_QUICK_LIMITS = 2.5  # a slow solution moves on to the hardest cases after this many time limits
_LIMITS_AFTER_FAILING = 2  # how long --all goes on


@dataclass(frozen=True)
class Options:
    limit: float = DEFAULT_LIMIT  # for one call
    known: list[Case] | None = None  # these cases alone, with none left out for time
    search_seconds: float = 0
    goes_on: bool = False  # after the first failure, to count the cases that it passes
    end_by: float = math.inf  # on the monotonic clock
    budget: float = 0  # seconds, in which the check goes on to more cases than its fixed lists
    keeps_workers: bool = False  # running, for a race
    on_done: Callable[[str], None] = lambda name: None
    effort: Effort = field(default_factory=lambda: effort_of("usual"))


def check(problem: LoadedProblem, entrants: Sequence[Entrant], options: Options) -> list[CheckResult]:
    """Check each entrant, and return their results in the same order."""
    with sources_for(problem, options) as sources:
        return [result_of(trial, sources.reference.why_silent) for trial in run_trials(sources, entrants, options)]


def as_meant(problem: LoadedProblem, entrant: Entrant) -> Entrant:
    """Return the form of a user's file that the check would choose."""
    if entrant.file.other_forms is None:
        return entrant
    with sources_for(problem, Options()) as sources:
        return best_form(sources, entrant, Cases(problem).for_policy(entrant.policy))


def sources_for(problem: LoadedProblem, options: Options) -> AbstractContextManager[Sources]:
    least = _LEAST_REFERENCE_SECONDS if problem.has_general_reference else DEFAULT_LIMIT
    return open_sources(problem, max(options.limit, least))


def run_trials(sources: Sources, entrants: Sequence[Entrant], options: Options) -> list[Trial]:
    """Take the entrants through every step of the check. Each trial has the form of its file that was chosen."""
    budget_end = time.monotonic() + options.budget
    sources.reference.confirm_examples()
    listed = Cases(sources.problem)
    cases = {entrant: options.known or listed.for_policy(entrant.policy) for entrant in entrants}
    sources.reference.choose_form(lambda: listed.for_policy(FUNCTION))
    further = further_cases(sources, listed)
    trials: dict[Entrant, Trial] = {}
    workers = {entrant: sources.closing(Worker(sources.problem, entrant, options.limit)) for entrant in entrants}
    if any(entrant.policy.is_earlier for entrant in entrants):  # the two are checked in turn, but can load at once
        several_at_once(lambda worker: worker.process.start_afresh(), workers.values())
    # The earlier version and the variants are checked first. One that fails is not used to check others.
    for _, members in groupby(sorted(entrants, key=_place_in_the_order), _place_in_the_order):
        group = list(members)
        tried = several_at_once(
            lambda entrant: _try(workers[entrant], cases[entrant], further, sources, options), group
        )
        trials.update(zip(group, tried, strict=True))
        _distrust_the_wrong(sources, tried)
        settle_trials(sources, [trial for trial in trials.values() if not _is_a_wrong_earlier_version(trial)])
        _distrust_the_wrong(sources, tried)
        for trial in (trial for trial in tried if trial.entrant.policy.is_earlier):
            sources.earlier.take(trial)
    _require_a_value(list(trials.values()))
    for trial in _sample_every_size(list(trials.values()), sources, options, budget_end):
        trial.findings = []  # they are looked for again
        _explain(trial, cases[trial.entrant], further, sources, options)
    for entrant, trial in trials.items():
        if entrant.policy.is_diagnosed:
            add_the_least_tolerance(trial, list(trials.values()), cases[entrant], sources, _sampling_of(trial, options))
            say_if_it_fails_only_below_the_sizes(trial, list(trials.values()), cases[entrant], sources)
    several_at_once(lambda trial: _finish(trial, sources, options), trials.values())
    return [trials[entrant] for entrant in entrants]


def _require_a_value(trials: list[Trial]) -> None:
    """Refuse a job in which every function raises on every input, though exceptions are answers in it."""
    messages = [trial.obstacle.message if trial.obstacle else "" for trial in trials]
    if trials and all(message.startswith(ALWAYS_RAISES) for message in messages):
        raise NothingToTime(f"every input makes every function raise: {messages[0].splitlines()[-1]}")


def further_cases(sources: Sources, listed: Cases) -> FurtherCases:
    problem, reference = sources.problem, sources.reference
    find_sizes = partial(quick_sizes, problem, reference.lines_run if reference.is_asked_first else None)
    return FurtherCases(problem, find_sizes, sources.with_answers_at_once, partial(listed.for_policy, SOLUTION))


def _place_in_the_order(entrant: Entrant) -> int:
    """Return the entrant's place in the order of checking: the earlier version, the variants, and then users' code."""
    return 0 if entrant.policy.is_earlier else 2 if entrant.policy.is_judged else 1


def _is_a_wrong_earlier_version(trial: Trial) -> bool:
    """Return whether this is an earlier version that was found wrong.

    It then has no vote on any case, since the change may be there to mend it.
    """
    return trial.entrant.policy.is_earlier and trial.verdict == "wrong"


def _try(worker: Worker, cases: list[Case], further: FurtherCases, sources: Sources, options: Options) -> Trial:
    """Run one entrant's cases, and explain its failure.

    An answer whose right one is not known yet waits for `settle_trials`.
    """

    if (entrant := best_form(sources, worker.entrant, cases)) is not worker.entrant:
        worker = sources.closing(Worker(sources.problem, entrant, options.limit))
    quick_seconds = math.inf if options.goes_on else max(_LEAST_QUICK_SECONDS, _QUICK_LIMITS * options.limit)
    after_failing = _LIMITS_AFTER_FAILING * options.limit if options.goes_on else 0
    entrant = worker.entrant = in_place_form(worker, cases)
    is_confirmed = False
    while not is_confirmed:  # it goes round again only when more has been left out, so this ends
        trial, to_run = Trial(worker), sources.with_answers(cases, entrant)
        if entrant.policy.is_judged and not options.known:
            to_run = cases_to_run(trial, cases, further, sources, quick_seconds, options.effort, options.end_by)
        elif options.known and entrant.runnable.prints_answer:
            worker.batches.expect([case.args for case in cases if case.stdin is None])
        elif entrant.policy.must_be_pure and not options.known:
            worker.batches.expect([case.args for case in cases if _is_quick_for_a_variant(case, worker)])
        run_cases(trial, to_run, after_failing, options.end_by)
        apply_rules(worker, trial, cases)
        is_confirmed = not (trial.failure and trial.verdict == "wrong") or sources.confirm(trial.failure, worker)
        if sources.problem.answers == "collected" and not entrant.policy.is_earlier:
            in_doubt = (call for call in trial.calls if call.passed is None and call.case.expected is not UNKNOWN)
            is_confirmed = is_confirmed and all(sources.confirm(call, worker) for call in in_doubt)
    _explain(trial, cases, further, sources, options)
    _put_away(worker, options)
    options.on_done(entrant.name)
    return trial


def _is_quick_for_a_variant(case: Case, worker: Worker) -> bool:
    """Return whether the case is so far below the variant's comfortable size that it is worth sending in a batch."""
    return not case.fresh and 2 * case.size(worker.problem) <= worker.entrant.header.comfortable_size


def _explain(trial: Trial, cases: list[Case], further: FurtherCases, sources: Sources, options: Options) -> None:
    """Make its failure smaller, and look for the cause of that or for faults that its answers hide."""

    def quick_cases() -> Iterator[Case]:
        yield from sources.with_answers(takewhile(lambda case: not case.fresh, cases), trial.entrant)
        is_rare = trial.failure and trial.failure.case.is_further  # and so may lurk among the others of that list
        yield from further.between(0, options.effort.further_cases[1]) if is_rare and trial.problem.has_types else ()

    is_settled = trial.failure is not None and trial.failure.outcome.faults.get("disagreement")
    if trial.failure and trial.verdict in ("wrong", "crash") and not (options.known or trial.obstacle or is_settled):
        trial.failure = smaller_failure(trial.worker, trial.failure, sources)
    if trial.entrant.policy.is_diagnosed:
        diagnosis.diagnose(trial.worker, trial, quick_cases)


def _sampling_of(trial: Trial, options: Options) -> Sampling:
    return options.effort.sampling_of_files if trial.entrant.policy.is_probed else options.effort.sampling_of_functions


def _sample_every_size(trials: list[Trial], sources: Sources, options: Options, budget_end: float) -> list[Trial]:
    """Hold the users' entrants that have not failed to the streams of cases. Return those that fail there.

    A file goes alone wherever something else knows the answers, so that its verdict does not depend on its company.
    """
    problem = sources.problem
    due = [each for each in trials if each.entrant.policy.is_diagnosed and each.verdict in ("ok", "unverified")]
    due = [each for each in due if not each.obstacle and problem.draw_allowed and not options.known]
    has_a_source = problem.reference_code is not None or sources.has_more_than_a_reference
    alone = [each for each in due if each.entrant.policy.is_probed and has_a_source]
    groups = [group for group in (*([each] for each in alone), [each for each in due if each not in alone]) if group]
    budget_seconds = (budget_end - time.monotonic()) / math.ceil(max(1, len(groups)) / most_at_once())

    def sample_group(group: list[Trial]) -> None:
        sample(group, sources, _sampling_of(group[0], options), options.end_by, budget_seconds)
        for trial in group:
            trial.counts_the_sampled = bool(options.budget) or not trial.entrant.policy.is_probed
            if options.budget and not trial.failure:
                trial.notes.append(
                    f"Within the budget of {options.budget:g} s it reached {trial.compared.total():,} cases."
                )
            _put_away(trial.worker, options)

    several_at_once(sample_group, groups)
    return [trial for trial in due if trial.failure]


def _finish(trial: Trial, sources: Sources, options: Options) -> None:
    """Search for the entrant's slowest input if that is due, and add what its wrong answer shows."""
    policy = trial.entrant.policy
    is_usual = policy.is_probed and not options.known and time.monotonic() < options.end_by
    if (options.search_seconds or is_usual) and trial.verdict in ("ok", "unverified") and not policy.decides:
        search_for_slowest(trial, sources, options.effort.search_seconds, options.search_seconds)
    diagnosis.add_what_the_answer_shows(trial)
    _put_away(trial.worker, options)


def _put_away(worker: Worker, options: Options) -> None:
    if options.keeps_workers:
        worker.process.release_memory()
    else:
        worker.close()


def _distrust_the_wrong(sources: Sources, trials: list[Trial]) -> None:
    for trial in trials:
        if trial.verdict == "wrong":
            sources.variants.distrust(trial.entrant)
