"""Say why an entrant failed, where the evidence shows it."""

import struct
from typing import Any, NamedTuple

from maskbench.analysis import statistics
from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.variants import variant
from maskbench.checking.cases import Case
from maskbench.checking.trials import answers_rightly, try_cases
from maskbench.contract import Args, Problem
from maskbench.contract.answers import UNKNOWN, Unreadable, are_equal, as_json_value
from maskbench.contract.problem import with_lengths
from maskbench.languages import cpp
from maskbench.results.verdicts import Finding, Verdict
from maskbench.text.wording import answer_text, duration, input_text, number, value_text
from maskbench.worker.supervisor import Worker

_PROBE_SECONDS = 2.0  # for one call
_PHASE_SECONDS = 6.0  # for all the calls of one diagnosis
_MOST_COUNTED_CALLS = 150_000
_CASES_THAT_SHOW_THE_FORM = 25  # a program that passes more than these reads its input rightly
_REPEATS_THAT_COUNT = 1.2  # a sound memo expands each state exactly once


class _Timing(NamedTuple):
    size: int
    args: Args
    seconds: float


def of_answer(expected: Any, got: Any) -> list[Finding]:
    """What the wrong answer itself gives away."""
    if expected is UNKNOWN or are_equal(got, expected):
        return []
    printed = got.text.lower().split() if isinstance(got, Unreadable) else []
    if len(printed) > 1 and printed[-1] == answer_text(as_json_value(expected)):
        return [Finding("extra_output", "The answer is right, but more is printed before it. Debug on standard error.")]
    if type(expected) is not int or type(got) not in (int, float):
        return []
    for bits in (64, 32):
        if type(got) is int and expected >= 2 ** (bits - 1) and (got - expected) % 2**bits == 0:
            message = f"The answer equals the right one modulo 2^{bits}: a {bits}-bit integer overflowed."
            return [Finding(f"overflow_{bits}", message)]
    if type(got) is int and expected >= 10**15 and round(got, 15 - len(str(got))) == expected:
        return [Finding("rounded_expected", "The expected value looks rounded to 15 digits, as spreadsheets do.")]
    if expected and abs(got - expected) * 10**5 < expected and got < 1e38:
        in_single = expected > 2**24 and struct.unpack("f", struct.pack("f", got))[0] == got
        if type(got) is float or in_single or (expected > 2**53 and abs(got - expected) * 10**12 < expected):
            return [Finding("float_rounding", "The answer is the right one rounded as a float. Count in integers.")]
    return []


def of_solution(worker: Worker, case: Case, verdict: Verdict, cases: list[Case]) -> list[Finding]:
    """What further runs of a user's file show, after it failed this one of the cases."""
    problem, entrant, limit = worker.problem, worker.entrant, worker.limit
    if (
        verdict in ("wrong", "crash")
        and not case.fresh
        and case.expected is not UNKNOWN
        and _is_right_alone(worker, case)
    ):
        # A fault that comes and goes at random would not strike the same case again.
        message = "This case is right alone and wrong after an earlier one: state leaks between calls. "
        advice = "Look for a memo in a global, a class attribute, a static or a default argument."
        again = try_cases(worker, cases).failure
        return [Finding("state_leak", message + advice)] if again and again[0] is case else []
    worker.close()
    edge = problem.edge_name(*case.args) if problem.edge_name else None
    findings = [Finding("edge_case", f"It fails on an edge case: {edge}.")] if edge else []
    is_early = len(cases) <= _CASES_THAT_SHOW_THE_FORM
    if entrant.is_program and problem.judge.as_stdin is with_lengths and case.stdin is None and is_early:
        given = value_text(with_lengths(*case.args), 80)
        findings.append(
            Finding("input_form", f"The program was given {given}. For another form, add as_stdin to the problem.")
        )
    if verdict != "timeout":
        return findings
    if not problem.workloads:
        return findings
    timings = _climb(problem, entrant, min(limit, _PROBE_SECONDS))
    repeats = _repeats_in_python if entrant.in_python else _repeats_in_cpp
    repeated = repeats(problem, entrant, [each.args for each in timings])
    # The edge is to blame only if ordinary inputs of that size are quick.
    quick_otherwise = timings and timings[-1].size >= case.size(problem)
    return (findings if quick_otherwise and not repeated else []) + repeated + _growth(problem, timings)


def _is_right_alone(worker: Worker, case: Case) -> bool:
    worker.load()
    return answers_rightly(worker.problem, case, worker.check(case.args, True, case.stdin))


def _climb(problem: Problem, entrant: Entrant, limit: float) -> list[_Timing]:
    """The slowest input of each size, and its time, as far up to the ranked size as is quick."""
    workload = problem.first_workload
    timings: list[_Timing] = []
    spent = 0.0
    with Worker(problem, entrant, limit) as worker:
        for size in workload.full_sizes:
            if size > workload.headline or spent > _PHASE_SECONDS:
                break
            outcomes = []
            for args in workload.inputs(size):
                outcomes.append((args, worker.check(args, fresh=True)))
                if outcomes[-1][1].verdict != "ok":
                    return timings
            args, slowest = max(outcomes, key=lambda pair: pair[1].cost)
            timings.append(_Timing(size, args, slowest.cost))
            spent += sum(outcome.cost for _, outcome in outcomes)
    return timings


def _growth(problem: Problem, timings: list[_Timing]) -> list[Finding]:
    points = [(each.size, each.seconds) for each in timings]
    fit = statistics.best_fit(statistics.above_overhead(points), problem.growth)
    if fit is None or not fit.is_growing:
        return []
    largest = problem.first_workload.headline
    size, seconds = points[-1]
    message = f"Its time grows {fit.describe(problem.size_name)}, to {duration(seconds)} at {problem.size_name} {size}."
    if size < largest:
        message += (
            f" At {largest}, the ranked size, that projects to about {duration(fit.project(points[-1], largest))}."
        )
    return [Finding("growth", message)]


def _repeats_in_python(problem: Problem, entrant: Entrant, inputs: list[Args]) -> list[Finding]:
    if not problem.judge.sound_memo:
        return []
    found, spent = None, 0.0
    with Worker(problem, entrant, _PHASE_SECONDS) as worker:
        for args in inputs:
            outcome = worker.count(args, _MOST_COUNTED_CALLS)
            if outcome.work is None or not outcome.work.finished:
                break
            found, spent = (args, outcome.work), spent + outcome.cost
            if spent > _PHASE_SECONDS:
                break
    if found is None or found[1].expansions <= _REPEATS_THAT_COUNT * found[1].expanded_states:
        return []
    args, work = found
    with Worker(problem, variant(problem, problem.judge.sound_memo), _PHASE_SECONDS) as worker:
        sound = worker.count(args, _MOST_COUNTED_CALLS).work
    if sound is None or (work.expansions <= sound.expansions and 4 * work.states < sound.states):
        return []  # little work on very few states: it keeps its position where the profiler cannot see
    return _repeated_states(
        f"At {input_text(args, 40)} it makes {work.calls:,} calls on {work.states:,} distinct states, and searches "
        f"a state {number(work.expansions / work.expanded_states)} times on average. A sound memo searches each "
        f"once, in {sound.calls:,} calls on {sound.states:,} states."
    )


def _repeats_in_cpp(problem: Problem, entrant: Entrant, inputs: list[Args]) -> list[Finding]:
    if not problem.judge.most_calls or not inputs:
        return []
    try:
        counted = cpp.compiled(problem, entrant, count_calls=True)
    except SyntaxError:
        return []  # this compiler cannot count
    with Worker(problem, counted, _PHASE_SECONDS / 2) as worker:
        for args in reversed(inputs[-2:]):
            work, most = worker.check(args, fresh=True).work, problem.judge.most_calls(*args)
            if work and work.calls > most:
                return _repeated_states(
                    f"At {input_text(args, 40)} it makes {work.calls:,} recursive calls. Trying every move from "
                    f"every state once would take at most {most:,}. Is the memo passed without an &?"
                )
    return []


def _repeated_states(evidence: str) -> list[Finding]:
    cause = "The same states are solved again and again: the memo is missing, copied or half-used."
    return [Finding("repeated_states", f"{cause} {evidence}")]
