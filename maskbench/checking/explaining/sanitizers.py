"""Run C and C++ again under the address and undefined-behaviour sanitizers, for faults that answers do not show."""

import re
from typing import NamedTuple

from maskbench.checking.cases.case import Case, spread
from maskbench.checking.ruling.trials import Call, Trial, passes
from maskbench.entrants.entrant import Entrant, Fill
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.outcome import Outcome
from maskbench.results.verdicts import Finding
from maskbench.supervising.worker import Worker
from maskbench.text.wording import input_text
from maskbench.transport.answers import as_json_value

FATAL = ("out_of_bounds", "bad_pointer", "missing_return")

# This build is many times slower, so it gets only the cases that were quick.
_QUICK_CASE_SECONDS = 0.02
_SECONDS = 1.5  # for the cases that share a process, and as much again for the rest
_CALL_SECONDS = 5.0  # far above a quick case's time even in this build, so that only a hang reaches it
_MOST_PROGRAM_RUNS = 80  # a sanitized process takes about 20 ms to start, so these fill the seconds above
_MOST_FURTHER_CASES = 500  # a fault in memory shows on most inputs that reach its line, so a sample will do
_OPTIONS = (
    "detect_leaks=0:alloc_dealloc_mismatch=0:quarantine_size_mb=32:max_malloc_fill_size=16777216:allow_addr2line=1"
)
_ADDRESS_ERROR = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)(?s:.*)")
_UNDEFINED = re.compile(r"runtime error: (.*)\n(?: +#\d.*\n)*")


class _Run(NamedTuple):
    findings: dict[str, Finding]  # the first of each code
    stopped_at: int  # the place of the case that it got wrong or crashed on, or else the number of cases
    outcome: Outcome


def environment(fill: Fill = "pattern") -> dict[str, str]:
    options = f"{_OPTIONS}:malloc_fill_byte={0 if fill == 'zero' else 190}"
    return {"MASKBENCH_SANITIZE": "1", "ASAN_OPTIONS": options, "UBSAN_OPTIONS": "print_stacktrace=1"}


def look_for_hidden_faults(problem: LoadedProblem, trial: Trial, checking: Entrant) -> None:
    """Run the sanitized build, and add its findings to the trial.

    A fatal one fails a function, as it does on LeetCode.
    """
    cases = _cases_for(trial)
    run = _run(problem, checking, cases, "pattern")
    findings = run.findings
    if run.stopped_at < len(cases) and _may_be_unset(trial, run.outcome):
        zeroed = trial.entrant.file.built_for and trial.entrant.file.built_for("zero")
        if zeroed and (again := _run(problem, zeroed, cases, "zero")).stopped_at > run.stopped_at:
            findings = {"uninitialised": _uninitialised(trial.entrant, cases[run.stopped_at]), **again.findings}
            run = again
    if trial.verdict != "crash":
        findings.pop("stack_overflow", None)  # this build's frames are larger
    trial.findings += findings.values()
    has_crashed = trial.verdict == "crash"
    if not (trial.entrant.runnable.prints_answer or has_crashed or findings.keys().isdisjoint(FATAL)):
        stopped = Outcome("crash", message="the sanitizer stopped it, as LeetCode's would")
        trial.failure = Call(cases[run.stopped_at], stopped)


def _cases_for(trial: Trial) -> list[Case]:
    finished = (call for call in trial.up_to_first_failure if call.outcome.verdict == "ok")
    quick = [call.case for call in finished if call.outcome.cost < _QUICK_CASE_SECONDS]
    shared, fresh = ([case for case in quick if case.fresh == wanted] for wanted in (False, True))
    listed = [case for case in shared if not case.is_further]
    in_one_process = shared[: len(listed) + _MOST_FURTHER_CASES]
    cases = (in_one_process if trial.entrant.runnable.keeps_state else spread(listed, _MOST_PROGRAM_RUNS)) + fresh
    # A function that lacks a return may never end, even on its first input.
    if not trial.failure or (trial.verdict not in ("wrong", "crash") and cases):
        return cases
    failed = trial.failure.case
    return [case for case in cases if case is not failed] + [failed]


def _run(problem: LoadedProblem, entrant: Entrant, cases: list[Case], fill: Fill) -> _Run:
    findings: dict[str, Finding] = {}
    spent = {False: 0.0, True: 0.0}
    with Worker(problem, entrant, _CALL_SECONDS, environment(fill)) as worker:
        for place, case in enumerate(cases):
            if spent[case.fresh] > _SECONDS and case is not cases[-1]:
                continue
            outcome = worker.check(case.args, case.fresh, case.stdin)
            spent[case.fresh] += outcome.cost if outcome.verdict == "ok" else _SECONDS
            for finding in _findings_in(outcome.errors, entrant, case):
                findings.setdefault(finding.code, finding)
            is_wrong = outcome.verdict == "ok" and passes(problem, entrant, case, outcome) is False
            if is_wrong or outcome.verdict == "crash" or not findings.keys().isdisjoint(FATAL):
                return _Run(findings, place, outcome)
    return _Run(findings, len(cases), Outcome())


def _findings_in(errors: str, entrant: Entrant, case: Case) -> list[Finding]:
    def finding(code: str, what: str, report: str) -> Finding:
        line = re.search(rf"{re.escape(entrant.path.name)}:(\d+)", report)
        place = f"{entrant.path.name}, line {line[1]}" if line else entrant.path.name
        return Finding(code, f"{place}: {what}, at {input_text(as_json_value(case.args), 60)}.")

    found = []
    for report in _UNDEFINED.finditer(errors):
        what, start = re.sub(r" ?0x[0-9a-f]{6,}", "", report[1]), errors.rfind("\n", 0, report.start()) + 1
        is_overflow = re.match("signed integer overflow|negation of", what)
        code = (
            "out_of_bounds" if "out of bounds" in what else "signed_overflow" if is_overflow else "undefined_behaviour"
        )
        if "end of a value-returning function" in what:
            found.append(finding("missing_return", "it ends without a return statement", errors[start : report.end()]))
        elif "pointer" not in what and "insufficient space" not in what:  # the other sanitizer says more of these
            found.append(finding(code, what, errors[start : report.end()]))
    if error := _ADDRESS_ERROR.search(errors):
        kind, is_null = error[1], "the zero page" in error[0]
        if kind == "stack-overflow":
            found.append(finding("stack_overflow", "the stack overflows", error[0]))
        elif is_null or "free" in kind or "use-after" in kind:
            what = (
                "it uses a null pointer, or an item of an empty vector"
                if is_null
                else f"it uses memory that is gone ({kind})"
            )
            found.append(finding("bad_pointer", what, error[0]))
        elif re.search("overflow|underflow|SEGV|BUS|unknown-crash", kind):
            found.append(finding("out_of_bounds", f"it reads or writes outside an array ({kind})", error[0]))
    return found


def _may_be_unset(trial: Trial, outcome: Outcome) -> bool:
    """Return whether unset memory could be the cause, and so is worth a further build."""
    plain = trial.failure.outcome if trial.failure else Outcome()
    source = trial.entrant.source
    has_raw_memory = bool(trial.entrant.file.unset_arrays) or re.search(r"\b(malloc|realloc|new)\b", source) is not None
    return has_raw_memory or (outcome.verdict == "ok" and outcome.answer != plain.answer)


def _uninitialised(entrant: Entrant, case: Case) -> Finding:
    arrays = entrant.file.unset_arrays
    return Finding(
        "uninitialised",
        f"It reads memory that it never set: at {input_text(as_json_value(case.args), 60)} it is right only if that "
        f"happens to hold zeros. {f'Declared with no value: {arrays}.' if arrays else ''}".rstrip(),
    )
