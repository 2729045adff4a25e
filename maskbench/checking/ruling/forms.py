"""Choose among the ways that a user's file could be meant, by trying them."""

from maskbench.checking.cases.case import Case, spread
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import passes, try_cases
from maskbench.entrants.entrant import Entrant
from maskbench.supervising.worker import Worker

_SAMPLE = 10  # cases for each form; a wrong form fails nearly all, and each case may start a process
_SECONDS = 2.0  # for one form, which is a judge's usual limit


def best_form(sources: Sources, first: Entrant, cases: list[Case]) -> Entrant:
    """Return the form of a user's file that does best. The first stands unless it fails, and another does better."""
    if first.file.other_forms is None or (first.obstacle and first.obstacle.verdict == "unsupported"):
        return first
    quick = [case for case in cases if not case.fresh] or cases
    sample = list(sources.with_answers(spread(quick[: max(_SAMPLE, len(quick) // 2)], _SAMPLE), first))
    with Worker(sources.problem, first, _SECONDS) as worker:
        # A function that leaves the edge cases to its main passes a mere sample.
        trial = try_cases(
            worker, sources.with_answers(quick, first) if first.runnable.keeps_state else sample, _SECONDS
        )
    if trial.verdict in ("ok", "unverified", "timeout"):
        return first
    best, best_score = first, _score(sources, first, sample)
    sample += [trial.failure.case] if trial.failure and trial.failure.case.key not in {c.key for c in sample} else []
    for other in first.file.other_forms():
        if (score := _score(sources, other, sample)) > best_score:
            best, best_score = other, score
    return best


def _score(sources: Sources, entrant: Entrant, sample: list[Case]) -> tuple[int, int]:
    """Return how many of the sample the entrant gets right, and how many it answers at all."""
    right = answered = 0
    with Worker(sources.problem, entrant, _SECONDS) as worker:
        for case in (case for case in sample if entrant.runnable.is_meant_for(sources.problem, case.args)):
            outcome = worker.check(case.args, True, case.stdin)
            if outcome.verdict in ("timeout", "memory", "broken"):
                break
            answered += outcome.verdict == "ok" and outcome.answer is not None
            right += bool(passes(sources.problem, entrant, case, outcome))
    return right, answered
