"""Who knows the right answer: one ordered list, for every entrant, in the check and in the race."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from maskbench.checking.cases.case import Case
from maskbench.checking.cases.choosing import stated_cases
from maskbench.checking.ruling.earlier import EarlierVersion
from maskbench.checking.ruling.question import Question
from maskbench.checking.ruling.reference import Reference
from maskbench.checking.ruling.trials import Call, difference_on
from maskbench.checking.ruling.variants import TrustedVariants
from maskbench.checking.ruling.wording import shown_answer
from maskbench.comparing import Difference
from maskbench.comparing.tolerance import FloatGap
from maskbench.contract import Args
from maskbench.drawing.recipes import Recipe
from maskbench.entrants.entrant import Entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.outcome import Outcome
from maskbench.results.verdicts import Source
from maskbench.supervising.launcher import shared_launcher, stopping_on_an_interrupt
from maskbench.supervising.worker import Worker
from maskbench.transport.answers import UNKNOWN, readings_of
from maskbench.transport.records import CallRecord


class _Listed(NamedTuple):
    name: Source
    ask: Callable[[Question], Any]  # gives the right answer, or UNKNOWN
    counts_votes: bool = False


class Settled(NamedTuple):
    case: Case  # with its expected answer and the source of that, if any knew
    disagreement: str = ""  # who answered what, if they differ and no source can say who is right
    doubt: str = ""  # why the answers cannot be compared with each other
    gap: FloatGap | None = None  # if they differ only in floats


class Sources:
    def __init__(self, problem: LoadedProblem, limit: float, known: list[Case] | None = None) -> None:
        self.known = known  # the cases of a race that is on those alone
        self.problem, self._workers = problem, list[Worker]()
        self.reference, self.variants = Reference(problem, limit), TrustedVariants(problem, limit)
        self.earlier = EarlierVersion()
        self._stated = {repr(case.args): case.expected for case in stated_cases(problem)}
        # The first that knows decides.
        self._in_order = (
            _Listed("known answers", self._known_answer),
            _Listed("the reference", self.reference.answer),
            _Listed("trusted variants", self.variants.answer, counts_votes=True),
            _Listed("the earlier version", self.earlier.answer, counts_votes=True),
            _Listed("agreement", self._agreed_answer, counts_votes=True),
        )

    def close(self) -> None:
        self.reference.close()
        self.variants.close()
        for worker in self._workers:
            worker.close()

    def closing(self, worker: Worker) -> Worker:
        """Close this worker when the sources are closed, and no sooner, since a ruling may need to ask it again."""
        self._workers.append(worker)
        return worker

    def with_answers(self, cases: Iterable[Case], entrant: Entrant) -> Iterator[Case]:
        """Yield each case with the answer that is known before this entrant gives its own.

        The variants are checked against each other, so their votes are counted only when all have answered.
        """
        usable = [each for each in self._in_order if entrant.policy.is_judged or not each.counts_votes]
        return (self._with_the_earlier(_first_answer(usable, Question(case))) for case in cases)

    def _with_the_earlier(self, case: Case) -> Case:
        """Add the earlier version's answer to a case that another source answered, unless that shows it to be wrong."""
        if self.problem.has_types or case.source in (None, "the earlier version"):
            return case
        answer = self.earlier.own_answer(Question(case))
        is_right = answer is not UNKNOWN and self.problem.is_right(case.args, answer, case.expected)
        return replace(case, earlier=answer) if is_right else case

    def confirm(self, failure: Call, worker: Worker) -> bool:
        """Ask again before an entrant is blamed. Return False if it differed only in what varies by itself."""
        case, outcome, left_out = failure.case, failure.outcome, self.problem.left_out
        before = left_out.varying, self.earlier.is_trusted
        self.reference.confirm_deterministic(case, worker.entrant, outcome)
        if case.source == "the earlier version":
            self.earlier.confirm_steady_in_new_processes(case)
        if isinstance(record := outcome.answer, CallRecord) and record.effects and record.effects.printed:
            left_out.note_a_passing_number(record, worker.check(case.args, fresh=True).answer, case.expected)
        return before == (left_out.varying, self.earlier.is_trusted)

    def expect(self, cases: list[Case]) -> None:
        """Say that these quick cases will be asked about next, so that they may be sent in batches."""
        self.reference.expect(cases)
        self.variants.expect(cases)
        self.earlier.expect(cases)

    def with_answers_at_once(self, cases: list[Case]) -> list[Case]:
        """Return the cases with their answers, which are asked for in batches."""
        self.expect(cases)
        return [_first_answer(self._in_order, Question(case)) for case in cases]

    @property
    def has_more_than_a_reference(self) -> bool:
        return self.variants.has_any or self.earlier.is_trusted

    def case_for(self, args: Args, size: int) -> Case:
        """Return the case of an input that a workload gave."""
        if self.problem.has_named_inputs:
            return Case(args)
        return next((case for case in self.known or () if case.args is args), Case(args, recipe=Recipe(size)))

    def settle(self, case: Case, outcomes: dict[Entrant, Outcome], patient: bool = False) -> Settled:
        """Return what is known now that these entrants have answered."""
        question = Question(case, answers_of(outcomes), patient)
        case = _first_answer(self._in_order, question)
        if case.source or len(question.votes) < 2:
            return Settled(case)
        found = difference_among(self.problem, case, list(question.votes.values()))
        assert found
        if not found.is_certain:
            return Settled(case, doubt=found.text)
        said = [f"{each.name} gives {shown_answer(self.problem, answer)}" for each, answer in question.votes.items()]
        return Settled(case, "; ".join([*said, found.text] if found.is_inside else said), gap=found.gap)

    def _known_answer(self, question: Question) -> Any:
        """Return the answer from a file of cases, or from the problem's examples and edge cases."""
        case = question.case
        return (
            self._stated.get(repr(case.args), UNKNOWN) if self._stated and case.expected is UNKNOWN else case.expected
        )

    def _agreed_answer(self, question: Question) -> Any:
        answers = list(question.votes.values())
        if len(answers) < 2 or difference_among(self.problem, question.case, answers):
            return UNKNOWN
        return answers[0]


@contextmanager
def open_sources(problem: LoadedProblem, limit: float, known: list[Case] | None = None) -> Iterator[Sources]:
    with shared_launcher(), closing(Sources(problem, limit, known)) as sources, stopping_on_an_interrupt():
        yield sources


def _first_answer(sources: Iterable[_Listed], question: Question) -> Case:
    if question.case.source is None:
        for source in sources:
            if (expected := source.ask(question)) is not UNKNOWN:
                return replace(question.case, expected=expected, source=source.name, source_seconds=question.seconds)
    return replace(question.case, source_seconds=question.seconds) if question.seconds else question.case


def answers_of(outcomes: dict[Entrant, Outcome]) -> dict[Entrant, Any]:
    return {entrant: outcome.answer for entrant, outcome in outcomes.items() if outcome.can_be_compared}


def difference_among(problem: LoadedProblem, case: Case, answers: list[Any]) -> Difference | None:
    """Return the surest difference among the answers.

    They are compared both ways round, since `accepts` may take it for granted that `expected` is right.
    """
    first, *others = answers
    if not all(problem.answer.holds(problem.answer.with_floats(readings_of(answer)[0])) for answer in answers):
        return None if all(answer == first for answer in others) else Difference("one is of the wrong type")
    pairs = (pair for other in others for pair in ((first, other), (other, first)))
    found = filter(None, (difference_on(problem, case, *pair) for pair in pairs))
    return max(found, key=lambda each: each.is_certain, default=None)
