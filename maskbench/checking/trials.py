"""The one loop of every check: hold an entrant to cases in turn, and stop at the first that fails."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from maskbench.catalogue.entrant import Entrant
from maskbench.checking.cases import Case
from maskbench.contract import Problem
from maskbench.contract.answers import UNKNOWN, as_json_value
from maskbench.results.verdicts import Checked, Finding
from maskbench.worker.outcome import Outcome
from maskbench.worker.supervisor import Worker


@dataclass
class Trial:
    entrant: Entrant
    result: Checked
    failure: tuple[Case, Outcome] | None = None
    tried: list[Case] = field(default_factory=list)
    has_returned_a_value: bool = False  # other than None
    slowest: tuple[Case, Outcome] | None = None
    unsettled: dict[int, tuple[Case, Any]] = field(default_factory=dict)  # answers that await the others', by place

    def fail(self, case: Case, outcome: Outcome) -> None:
        self.failure, result = (case, outcome), self.result
        result.verdict = "wrong" if outcome.verdict == "ok" else outcome.verdict
        result.input = [as_json_value(value) for value in case.args]
        result.expected, result.got = as_json_value(case.expected), as_json_value(outcome.answer)
        result.message = "\n".join(filter(None, (case.file and f"The case is {case.file}", outcome.message))) or None
        result.diagnosis = [Finding(code, message) for code, message in outcome.faults.items()]


def try_cases(worker: Worker, cases: Iterable[Case], quick_seconds: float = math.inf) -> Trial:
    """In a new process. After `quick_seconds` of calls, only the cases that start from fresh state are still tried."""
    problem, entrant = worker.problem, worker.entrant
    trial = Trial(entrant, result := Checked(problem.name, entrant.name))
    loaded = worker.load()
    if loaded.verdict != "ok":
        result.verdict, result.message = loaded.verdict, loaded.message
        return trial
    spent, has_given_up = 0.0, False
    for index, case in enumerate(cases):
        is_late = not case.fresh and spent > quick_seconds
        if is_late or not _takes(problem, entrant, case, has_given_up):
            result.skipped += 1
            continue
        outcome = worker.check(case.args, case.fresh, case.stdin)
        spent += outcome.cost
        if _is_excused(problem, entrant, case, outcome):
            has_given_up = True
            result.skipped += 1
            continue
        result.cases += 1
        trial.tried.append(case)
        trial.has_returned_a_value |= outcome.answer is not None
        is_known = case.expected is not UNKNOWN
        if outcome.verdict != "ok" or outcome.faults or (is_known and not answers_rightly(problem, case, outcome)):
            trial.fail(case, outcome)
            break
        if not is_known:
            trial.unsettled[index] = case, outcome.answer
        if trial.slowest is None or outcome.cpu_seconds > trial.slowest[1].cpu_seconds:
            trial.slowest = case, outcome
    return trial


def answers_rightly(problem: Problem, case: Case, outcome: Outcome) -> bool:
    return outcome.verdict == "ok" and problem.is_right(case.args, outcome.answer, case.expected)


def _takes(problem: Problem, entrant: Entrant, case: Case, has_given_up: bool) -> bool:
    if not entrant.policy.is_judged:
        return case.size(problem) <= entrant.header.comfortable_size
    return entrant.is_meant_for(problem, case.args) and (not has_given_up or problem.judge.allows(*case.args))


def _is_excused(problem: Problem, entrant: Entrant, case: Case, outcome: Outcome) -> bool:
    """Past the judge's limits a variant may refuse, and a solution may fail to answer. Neither may be wrong."""
    gave_up = outcome.verdict != "ok" if entrant.policy.is_judged else outcome.verdict == "out_of_range"
    return gave_up and not problem.judge.allows(*case.args)
