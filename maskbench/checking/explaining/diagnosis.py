"""Say why an entrant failed, where the evidence shows it."""

import re
import struct
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from maskbench.analysis import statistics
from maskbench.analysis.climbing import Climb
from maskbench.checking.cases.case import Case, spread
from maskbench.checking.explaining import python_2, sanitizers
from maskbench.checking.explaining.repeats import repeated_states
from maskbench.checking.ruling.trials import Trial, passes, try_cases
from maskbench.comparing.tolerance import Printed
from maskbench.contract.problem import with_lengths
from maskbench.entrants.entrant import Entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.profiling.profile import AFTER_A_TIME_OUT, profiles
from maskbench.protocol.outcome import Outcome
from maskbench.results.verdicts import Finding
from maskbench.supervising.worker import Worker
from maskbench.text.wording import answer_text, duration, value_text
from maskbench.transport.answers import UNKNOWN, Unreadable, are_equal, as_json_value

_SPELLINGS = {True: ("yes", "1"), False: ("no", "0")}
_PROBE_SECONDS = 2.0  # for one call
_PHASE_SECONDS = 6.0  # for all the calls of one diagnosis
_SLOW_SECONDS = 0.02  # a quicker call gives the sampler too little to go on
_MOST_PROGRAM_RUNS = 100  # each starts a process, so these take about as long as a probe may
_CASES_THAT_SHOW_THE_FORM = 25  # a program that passes more than these reads its input rightly


QuickCases = Callable[[], Iterable[Case]]  # with their answers, which are worked out only if they are wanted


def diagnose(worker: Worker, trial: Trial, cases: QuickCases) -> None:
    """Make further runs of the entrant, and add what they show to its trial."""
    problem, entrant = trial.problem, trial.entrant
    stop = trial.obstacle or (trial.failure.outcome if trial.failure else Outcome())
    if entrant.in_python and entrant.file.form and trial.failure and trial.verdict in ("wrong", "crash"):
        trial.findings += python_2.true_division(trial, cases())
    if entrant.in_python and python_2.is_python_2(entrant.source, stop.message):
        advice = "This is Python 2. Port it to Python 3, or run a whole program with --command python2."
        trial.obstacle = Outcome("unsupported", message=stop.message, faults={"python_2": advice})
    if trial.obstacle or trial.findings:
        return
    if trial.verdict == "timeout" and entrant.in_python and entrant.file.form and problem.judge.offers_pypy:
        advice = "To try a whole program on it, add --command pypy3."
        trial.notes.append(f"This judge offers PyPy, which often runs plain loops several times as fast. {advice}")
    worker.process.release_memory()
    counted = entrant if entrant.in_python else None
    if entrant.file.built_for:
        if counted := entrant.file.built_for("pattern"):
            sanitizers.look_for_hidden_faults(problem, trial, counted)
        else:
            trial.notes.append("This compiler cannot build it with sanitizers, so hidden faults were not looked for.")
    if counted and trial.verdict in ("ok", "timeout", "memory"):
        trial.findings += repeated_states(problem, counted, timed_out=trial.verdict != "ok")
    # Where memory is misused, what a file does from one run to the next shows nothing.
    if trial.failure and not any(each.code in (*sanitizers.FATAL, "uninitialised") for each in trial.findings):
        trial.findings += _of_failure(worker, trial, cases)
        if trial.verdict == "timeout" and problem.workloads and not problem.has_named_inputs:
            trial.findings += _where_the_time_goes(trial)


def _where_the_time_goes(trial: Trial) -> list[Finding]:
    """Profile an entrant that timed out.

    Where no input that it finishes is slow, the place at which it was stopped says more.
    """
    assert trial.failure
    [measured] = profiles(trial.problem, [trial.entrant], trial.worker.limit, effort=AFTER_A_TIME_OUT)
    profile, findings = measured.profile, []
    if measured.repeats and not trial.problem.judge.sound_memo and trial.entrant.in_python:
        findings.append(Finding("repeated_states", measured.repeats))
    is_slow = profile.size != trial.problem.first_workload.ranked_size or (profile.seconds or 0) > _SLOW_SECONDS
    if measured.hot_line and is_slow:
        findings.append(Finding("hot_line", measured.hot_line))
    elif trial.failure.outcome.place:
        findings.append(Finding("hot_line", f"It was at {trial.failure.outcome.place} when it was stopped."))
    return findings


def add_what_the_answer_shows(trial: Trial) -> None:
    if trial.failure and trial.verdict == "wrong":
        got = trial.failure.outcome.answer
        owed = trial.entrant.owed_answer(trial.problem, trial.failure.case.expected, got)
        trial.findings[:0] = of_answer(owed, got, trial.problem.judge.modulus)


def of_answer(expected: Any, got: Any, modulus: int | None = None) -> list[Finding]:
    """Return what the wrong answer itself gives away."""
    if expected is UNKNOWN or are_equal(got, expected):
        return []
    printed = re.split(r"[\s:=?>]+", got.text.lower()) if isinstance(got, Unreadable) else []
    spellings = (answer_text(as_json_value(expected)), *(_SPELLINGS[expected] if type(expected) is bool else ()))
    if len(printed) > 1 and printed[-1] in spellings:
        advice = "Leave out prompts and labels, and debug on standard error."
        return [Finding("extra_output", f"The answer is right, but more is printed before it. {advice}")]
    if isinstance(got, Printed) and isinstance(expected, float) and _is_rounded(expected, got):
        return [Finding("few_digits", "The answer is the right one, rounded too far. Print more digits.")]
    if type(expected) is not int or type(got) not in (int, float):
        return []
    if modulus and type(got) is int and got % modulus == expected:
        return [Finding("missing_modulus", f"The judge wants the answer modulo {modulus:,}, and it was not reduced.")]
    for bits in (64, 32):
        if type(got) is int and expected >= 2 ** (bits - 1) and (got - expected) % 2**bits == 0:
            message = f"The answer equals the right one modulo 2^{bits}: a {bits}-bit integer overflowed."
            return [Finding(f"overflow_{bits}", message)]
    if type(got) is int and expected >= 10**15 and round(got, 15 - len(str(got))) == expected:
        return [Finding("rounded_expected", "The expected value looks rounded to 15 digits, as spreadsheets do.")]
    if expected and 0 < got < 1e38 and abs(Fraction(got) - expected) * 10**5 < expected:
        in_single = expected > 2**24 and struct.unpack("f", struct.pack("f", got))[0] == got
        if type(got) is float or in_single or (expected > 2**53 and abs(got - expected) * 10**12 < expected):
            return [Finding("float_rounding", "The answer is the right one rounded as a float. Count in integers.")]
    return []


def _is_rounded(exact: float, printed: float) -> bool:
    """Return whether it is rounded to some decimal places, or to six figures as C++ does by default."""
    return float(f"{exact:.6g}") == printed or any(round(exact, places) == printed for places in range(2, 16))


def _of_failure(worker: Worker, trial: Trial, cases: QuickCases) -> list[Finding]:
    assert trial.failure
    problem, entrant, verdict, tried = worker.problem, worker.entrant, trial.verdict, trial.up_to_first_failure
    case, outcome = trial.failure.case, trial.failure.outcome
    if line := entrant.file.redirects_at:
        message = f"Line {line} swaps standard input or output for a file, which a judge does not look at. Remove it"
        return [
            Finding("redirected", f"{message}{'' if entrant.in_python else ', or put it under #ifndef ONLINE_JUDGE'}.")
        ]
    could_have_leaked = verdict in ("wrong", "crash") and not case.fresh and entrant.runnable.keeps_state
    if could_have_leaked and case.expected is not UNKNOWN and _is_right_alone(worker, case):
        # A fault that comes and goes at random would not strike the same case again.
        message = "This case is right alone and wrong after an earlier one: state leaks between calls. "
        advice = "Look for a memo in a global, a class attribute, a static or a default argument."
        again = try_cases(worker, [call.case for call in tried]).failure
        return [Finding("state_leak", message + advice)] if again and again.case is case else []
    findings = []
    is_early = len(tried) <= _CASES_THAT_SHOW_THE_FORM and not of_answer(case.expected, outcome.answer)
    if entrant.runnable.prints_answer and problem.judge.as_stdin is with_lengths and case.stdin is None and is_early:
        given = value_text(with_lengths(*case.args), 80)
        advice = "If it expects another form, add as_stdin to the problem."
        findings.append(Finding("input_form", f"The program was given {given}. {advice}"))
    timings = _times_by_size(problem, entrant, min(worker.limit, _PROBE_SECONDS)) if verdict == "timeout" else []
    is_too_large = verdict == "timeout" and not (timings and timings[-1][0] >= case.size(problem))
    edge = problem.edge_name(*case.args) if problem.edge_name and not is_too_large else None
    if edge and _passes_ordinary_inputs(worker, cases()):
        findings.append(Finding("edge_case", f"It fails on an edge case: {edge}."))
    return findings + _growth(problem, timings)


def _passes_ordinary_inputs(worker: Worker, cases: Iterable[Case]) -> bool:
    edge_name = worker.problem.edge_name
    assert edge_name
    known = [case for case in cases if case.expected is not UNKNOWN]
    ordinary = [case for case in known if not edge_name(*case.args)]
    worker.batches.expect([case.args for case in ordinary] if worker.entrant.runnable.keeps_state else [])
    trial = try_cases(
        worker,
        ordinary if worker.entrant.runnable.keeps_state else spread(ordinary, _MOST_PROGRAM_RUNS),
        _PROBE_SECONDS,
    )
    return trial.verdict == "ok"


def _is_right_alone(worker: Worker, case: Case) -> bool:
    worker.load()
    return bool(passes(worker.problem, worker.entrant, case, worker.check(case.args, True, case.stdin)))


def _times_by_size(problem: LoadedProblem, entrant: Entrant, limit: float) -> list[statistics.Point]:
    """Return the slowest call at each size, as far up to the ranked size as is quick."""
    if not problem.workloads or problem.has_named_inputs:
        return []
    workload, climb = problem.first_workload, Climb(most_seconds=_PHASE_SECONDS)
    with Worker(problem, entrant, limit) as worker:
        for size in climb.through(each for each in workload.full_sizes if each <= workload.ranked_size):
            for args in workload.inputs(size):
                if (outcome := worker.check(args, fresh=True)).verdict != "ok":
                    return [point for point in climb.points if point[0] < size]
                climb.record(size, outcome.cost)
    return climb.points


def _growth(problem: LoadedProblem, points: list[statistics.Point]) -> list[Finding]:
    fit = statistics.best_fit(statistics.above_overhead(points), problem.growth)
    if fit is None or not fit.is_growing:
        return []
    largest = problem.first_workload.ranked_size
    size, seconds = points[-1]
    message = f"Its time grows {fit.describe(problem.size_name)}, to {duration(seconds)} at {problem.size_name} {size}."
    if size < largest:
        message += (
            f" At {largest}, the ranked size, that projects to about {duration(fit.project(points[-1], largest))}."
        )
    return [Finding("growth", message)]
