"""A finished trial as a result: its verdict, and what that rests on."""

from collections import Counter
from typing import get_args

from msgspec import UNSET

from maskbench.checking.ruling.trials import ONLY_ROUNDING, Call, Trial, difference_of
from maskbench.checking.ruling.wording import (
    SEVERAL_RIGHT_ANSWERS,
    as_stored,
    shown_answer,
    shown_mismatch,
    shown_place,
    whole_input,
)
from maskbench.results.verdicts import CheckResult, Evidence, Finding, Source
from maskbench.text.wording import sizes_text
from maskbench.transport.answers import UNKNOWN, NotSent, as_json_value
from maskbench.transport.records import raised_by

_MOST_CAUSES = 3  # so that the message stays a few lines long


def result_of(trial: Trial, why_silent: str = "") -> CheckResult:
    """Return the trial as a result. `why_silent` says why the reference did not always answer."""
    problem, entrant, failure = trial.problem, trial.entrant, trial.failure
    decided = [call for call in trial.calls if call.passed is not None]
    failed = max(sum(not call.passed for call in decided), failure is not None)
    cases = len(decided) + trial.sampled.total() * trial.counts_the_sampled
    longest = max((call.outcome.cost for call in trial.calls if call.outcome.verdict == "ok"), default=0)
    result = CheckResult(
        problem.name,
        entrant.name,
        trial.verdict,
        cases=cases,
        skipped=len(trial.skipped) + len(trial.calls) - len(decided),
        passed=0 if trial.obstacle else max(0, cases - failed),
        seconds=float(f"{longest:.3g}") or None,
        form=entrant.file.form,
        read_as=entrant.file.read_as,
        slowest=trial.slowest_input or UNSET,
        evidence=(evidence := _evidence(trial)),
    )
    if failure:
        result.input = [as_json_value(value) for value in failure.case.args]
        owed = entrant.owed_answer(problem, failure.case.expected, failure.outcome.answer)
        result.expected, result.got = (as_stored(each, failure.case.args) for each in (owed, failure.outcome.answer))
        found = difference_of(problem, entrant, failure.case, failure.outcome)
        result.difference = found.text if found and found.is_inside else None
        if failure.case.name or (problem.level != "rivals" and not problem.has_types):
            result.case_text = _case_text(trial, failure)
        if result.difference and problem.answers == "collected":  # its values are many, and that names the one
            result.case_text = shown_place(problem, failure.case)
        if problem.input_as_code and not problem.has_named_inputs:
            result.input_code = problem.input_as_code(failure.case.args)
        elif problem.has_types and not failure.case.file:
            result.input_text, result.input_file = whole_input(problem, entrant, failure.case)
    lines = [f"The case is {failure.case.file}"] if failure and failure.case.file else []
    lines += [f"The generator prints it for the seed {failure.case.seed}."] if failure and failure.case.seed else []
    if outcome := trial.obstacle or (failure and failure.outcome):
        lines.append(raised.traceback if (raised := raised_by(outcome.answer)) else outcome.message)
        lines.append(_advice(trial))
        result.diagnosis = [Finding(code, message) for code, message in outcome.faults.items()]
    else:
        lines += _what_was_not_compared(trial, evidence, why_silent)
    result.diagnosis += trial.findings
    result.message = "\n".join(filter(None, (*lines, *trial.notes))) or None
    return result


def _case_text(trial: Trial, failure: Call) -> str:
    """Return the failing case with its values as Python writes them."""
    problem, case, got = trial.problem, failure.case, failure.outcome.answer
    if trial.verdict != "wrong":
        return shown_place(problem, case)
    if case.expected is UNKNOWN:
        return f"{shown_place(problem, case)}: got {shown_answer(problem, got)}"
    return shown_mismatch(problem, case, case.expected, got)


def _advice(trial: Trial) -> str:
    """Return what to pass if a function's failure may be no fault."""
    problem = trial.problem
    if problem.has_types or problem.level != "rivals" or not trial.failure:
        return ""
    if trial.verdict == "crash" and "RecursionError" in trial.failure.outcome.message:
        return "A function has your own recursion limit, which sys.setrecursionlimit raises."
    if trial.verdict == "crash" and trial.failure.outcome.place and not trial.obstacle:
        return f"If that is meant, list its class in {'RAISES' if problem.path else 'raises='}."
    is_by_the_usual_rules = trial.verdict == "wrong" and not (problem.accepts or problem.equal)
    return f"{SEVERAL_RIGHT_ANSWERS}." if is_by_the_usual_rules and not trial.notes else ""


def _evidence(trial: Trial) -> Evidence:
    problem = trial.problem
    compared, counts, by_size = trial.compared, Counter[Source](), Counter[int]()
    for each, count in compared.items():
        counts[each.source] += count
        by_size[each.size] += count
    sizes = set(by_size)
    if problem.has_named_inputs:
        by_size.clear()
    others = [call.case for call in trial.calls if call.passed is None]
    if trial.entrant.policy.shown_as_yours:  # a variant's header says which sizes it leaves out
        others += [case for case in trial.skipped if case.recipe]
    return Evidence(
        compared=compared.total(),
        sources={source: counts[source] for source in get_args(Source) if counts[source]},
        largest_size=max(by_size, default=None),
        unverified_sizes=[] if problem.has_named_inputs else sorted({case.size(problem) for case in others} - sizes),
        expected_from=trial.failure.case.source if trial.failure else None,
        incomparable=sum(_is_incomparable(trial, call) for call in trial.calls if call.passed is None),
        raised=sum(count for each, count in compared.items() if each.has_raised),
        by_size=dict(sorted(by_size.items())),
        left_out=problem.left_out.names(),
    )


def _is_incomparable(trial: Trial, call: Call) -> bool:
    cause = _why_not_compared(trial, call)
    return bool(cause) and ONLY_ROUNDING not in cause


def _what_was_not_compared(trial: Trial, evidence: Evidence, why_silent: str) -> list[str]:
    if trial.problem.answers == "none":
        return ["Its job says that it has no answer."]
    causes = Counter(_why_not_compared(trial, call) for call in trial.calls if call.passed is None)
    told = [(cause, count) for cause, count in causes.most_common(_MOST_CAUSES) if cause]
    lines = [f"{count:,} of its answers could not be compared, {cause}." for cause, count in told]
    if evidence.unverified_sizes and (causes[""] or not lines):
        advice = "Add a reference that reaches that far, known answers, or a second solution."
        if not trial.problem.has_types:
            advice = (
                f"Add a reference that reaches that far, {'EXAMPLES, ' * bool(trial.problem.path)}or a second function."
            )
        lines.append(f"At {sizes_text(evidence.unverified_sizes)}, nothing could verify its answers. {advice}")
        lines.append(why_silent)
    if causes[""] and trial.problem.has_named_inputs and trial.problem.answers == "returned":
        names = ", ".join(call.case.name for call in trial.calls if call.passed is None)
        lines += [f"Nothing could verify its answers to {names}. Add a reference or a second function.", why_silent]
    if trial.entrant.policy.decides and "the reference" in evidence.sources:
        lines.append("It is the reference, so this shows only that it gives the same answers twice.")
    return lines if trial.calls or trial.notes else ["It met no case, so nothing was compared.", why_silent]


def _why_not_compared(trial: Trial, call: Call) -> str:
    """Return why an answer was not compared, or nothing if there was just no right answer for it."""
    if isinstance(call.outcome.answer, NotSent):
        return f"being {call.outcome.answer.cause}"
    found = difference_of(trial.problem, trial.entrant, call.case, call.outcome)
    doubt = found.text if found else call.doubt
    if trial.problem.answers == "collected":
        return doubt and f"since {doubt}"
    advice = "Give tolerance an absolute bound" if doubt == ONLY_ROUNDING else "Pass equal="
    if doubt != ONLY_ROUNDING and trial.problem.path:
        return (
            doubt
            and f"since {doubt}. Have the function in FUNCTIONS return plain values, or define equal(got, expected)"
        )
    return f"since {doubt}. {advice} to say when two are the same" if doubt else ""
