"""Make cases with a generator, which gets the seeds 1, 2, 3 and so on, and answer them with the reference."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from maskbench.checking.cases.case import Case, in_order
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.runnables import ToolCall
from maskbench.problems.loaded import LoadedProblem
from maskbench.programs.tools import failure_text
from maskbench.protocol.outcome import last_line
from maskbench.supervising.worker import Worker
from maskbench.text.errors import BadInput
from maskbench.text.wording import format_bytes
from maskbench.transport.answers import UNKNOWN, NotSent
from maskbench.worker.runners.streams import MOST_OUTPUT_BYTES

# The seeds are taken as far as one of these, so that a little noise in the times seldom changes the list.
LAST_SEEDS = (4, 12, 40, 100, 300, 1000, 3000)
_SECONDS = 15  # that the next step may be expected to end within
_BUDGETS_SHARE = 0.6  # the solutions need the rest
_AT_A_TIME = 500
_MOST_CHARACTERS = 200_000_000  # of all the inputs, which are held in memory


def generated_cases(
    problem: LoadedProblem, generator: Worker, reference: Entrant, budget: float | None, say: Callable[[str], None]
) -> list[Case]:
    """Return a case for each different input that the generator prints, and the reference answers in time."""
    cases, texts, last = list[Case](), set[str](), 0
    with Worker(problem, reference, generator.limit) as worker:
        answerer = _Answerer(worker)
        for seeds in _steps(budget):
            made = {text: seed for seed, text in reversed(list(_inputs(generator, seeds))) if text not in texts}
            texts.update(made)
            cases += answerer.answered([Case((text,), seed=seed) for text, seed in made.items()])
            last = seeds[-1]
            if sum(map(len, texts)) > _MOST_CHARACTERS / 3:  # the next step would treble that
                break
    name = generator.entrant.name
    if len(texts) == 1:
        raise BadInput(f"{name} prints the same input for every seed: seed it with its first argument")
    if not cases:
        raise BadInput(f"the reference answers none of the inputs within {generator.limit:g} s: make them smaller")
    if not any(str(case.expected).strip() for case in cases):
        raise BadInput(f"the reference {reference.path} prints nothing for any input")
    if not _follows_its_seed(generator, min(cases, key=lambda case: case.seed or 0)):
        if 2 * len(texts) < last:  # as one does that is seeded by the clock
            raise BadInput(f"{name} ignores its seed, and keeps repeating itself: seed it with its first argument")
        say(f"Since {name} ignores its seed, every check tries other inputs.")
        cases = [replace(case, seed=None) for case in cases]
    unanswered = f" The reference was too slow for {len(texts) - len(cases):,} of them." * (len(cases) < len(texts))
    say(f"The seeds 1 to {last:,} gave {len(texts):,} different inputs.{unanswered}")
    return cases


def _follows_its_seed(generator: Worker, case: Case) -> bool:
    assert case.seed
    return [(case.seed, case.args[0])] == list(_inputs(generator, range(case.seed, case.seed + 1)))


def _steps(budget: float | None) -> Iterator[range]:
    """Yield the seeds in steps, for as long as the next is expected to end in time."""
    start, done = time.monotonic(), 0
    for last in LAST_SEEDS:
        if done and (time.monotonic() - start) * last / done > _SECONDS:
            break
        yield range(done + 1, last + 1)
        done = last
    while budget and (spent := time.monotonic() - start) < _BUDGETS_SHARE * budget:
        count = min(done, math.ceil(done * (_BUDGETS_SHARE * budget - spent) / spent))
        yield range(done + 1, done + count + 1)
        done += count


def _inputs(generator: Worker, seeds: range) -> Iterator[tuple[int, str]]:
    for first in range(0, len(seeds), _AT_A_TIME):
        calls = {seed: ToolCall((str(seed),)) for seed in seeds[first : first + _AT_A_TIME]}
        generator.batches.expect(list(calls.values()))
        for seed, call in calls.items():
            outcome, failed = generator.check(call), f"{generator.entrant.name} failed on the seed {seed}"
            if outcome.verdict != "ok" or outcome.answer.status:
                raise BadInput(f"{failed}: {failure_text(outcome)}")
            if isinstance(printed := outcome.answer.printed, NotSent):
                raise BadInput(f"{failed}: it printed more than {format_bytes(MOST_OUTPUT_BYTES)}")
            if not printed.strip():
                raise BadInput(f"{failed}: it printed nothing")
            yield seed, printed


class _Answerer:
    """Asks the reference. Once that has run out of time, it is not asked about any input as long."""

    def __init__(self, worker: Worker) -> None:
        self._worker, self._too_long = worker, math.inf

    def answered(self, cases: list[Case]) -> Iterator[Case]:
        cases = [case for case in in_order(self._worker.problem, cases) if len(case.args[0]) < self._too_long]
        self._worker.batches.expect([case.args for case in cases])
        for case in (case for case in cases if len(case.args[0]) < self._too_long):
            outcome = self._worker.check(case.args)
            if outcome.verdict in ("timeout", "memory"):
                self._too_long = len(case.args[0])
            elif outcome.can_be_compared:
                yield replace(case, expected=outcome.answer, source="the reference")
            else:
                cause = f"its answer is {outcome.answer.cause}" if outcome.verdict == "ok" else last_line(outcome)
                place = case.file or f"the input of the seed {case.seed}"
                raise BadInput(f"the reference {self._worker.entrant.path} failed on {place}: {cause}")


def with_the_references_answers(
    problem: LoadedProblem, reference: Entrant, cases: list[Case], limit: float
) -> list[Case]:
    """Return cases from files, with the reference's answer for each that had none."""
    unknown = [case for case in cases if case.expected is UNKNOWN]
    with Worker(problem, reference, limit) as worker:
        answered = {case.key: case for case in _Answerer(worker).answered(unknown)}
    if slow := [case for case in unknown if case.key not in answered]:
        raise BadInput(f"the reference is too slow for {slow[0].file or 'a case'}, which has no answer beside it")
    return [answered.get(case.key, case) for case in cases]
