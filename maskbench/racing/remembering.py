"""Find out how an entrant must be timed, by comparing its first calls with repeated ones."""

import statistics
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from maskbench.checking.ruling.trials import Call
from maskbench.contract import Args
from maskbench.drawing.recipes import Recipe
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.outcome import Outcome, Steps
from maskbench.protocol.requests import FindMemos, Measure, Measured, Time, TimeInspection
from maskbench.supervising.worker import Worker
from maskbench.system.blame import place_text
from maskbench.text.errors import ProblemError
from maskbench.text.wording import duration
from maskbench.transport.answers import are_equal
from maskbench.transport.sealed import SealedArgs

# Calls are repeated on one copy of the input or on new ones, or else each is the first in a new fork.
TimingMethod = Literal["same input", "new input", "first calls"]
SMALL = -1  # the place of the small input, among those that a worker holds
LONGEST_REPEATED_SECONDS = 0.25  # a longer call gains nothing by being repeated
_LONGEST_COUNTED_SECONDS = 0.005  # counting lines slows a call up to fifty times
_LONGEST_WARM_UP_SECONDS = 0.02  # it is paid before every first call, so it must stay a small share of a set
_SMALL_SIZE = 5  # large enough to enter a function's loops, and too small to hold the subproblems of a timed input
_COLD_SECONDS = 200e-6  # that a first call may lose to the processor's caches
_PAGE_FAULT_SECONDS = 5e-6  # the most that one takes in a virtual machine
_LEAST_SECONDS_KEPT_OUTSIDE = 0.03  # a busy machine can delay a call by about this much
_CONFIRMATIONS = 3  # a machine's speed can double from one call to the next, but seldom this often running


@dataclass
class Observations:
    """What has been seen of one entrant."""

    checked: list[Call] = field(default_factory=list)
    warms_up: bool = True  # the small input is quick, and leaves nothing behind
    keeps_a_memo: bool = False  # in its own code; inputs may share subproblems, so none may come before a timed one
    files_read: set[str] = field(default_factory=set)
    # By size: the seconds to compare its answer, and those of the call.
    inspections: dict[int, tuple[float, float]] = field(default_factory=dict)
    warnings: dict[str, str] = field(default_factory=dict)  # one of each kind


def small_input(problem: LoadedProblem) -> Args:
    """Return an input to warm up on. It is smaller than any that is timed, where the generator allows."""
    workload = problem.first_workload
    if problem.draw:
        with suppress(ProblemError):
            return problem.draw(Recipe(max(problem.least_size, min(_SMALL_SIZE, workload.sizes[0] // 2)), 99)).args
    return workload.inputs(workload.sizes[0])[0]


def is_proved_pure(worker: Worker) -> bool:
    """Return whether the check has shown that it keeps no state. It cannot see into a library that a variant calls."""
    return worker.entrant.policy.must_be_pure and not worker.entrant.header.requires


def examine(worker: Worker, observed: Observations, small: Args) -> None:
    """Find out on a small input, before the race, whether the entrant keeps a memo and can be warmed up."""
    if is_proved_pure(worker) or worker.entrant.runnable.is_external or worker.hold([small]).verdict != "ok":
        return
    worker.process.forget()  # whatever the check left, where it cannot fork
    first = first_call(worker, SMALL, "steps", warmed=False)
    repeats = _counted(worker, [False, False]) if first.steps and first.cost < LONGEST_REPEATED_SECONDS else []
    if first.steps and repeats:
        observed.keeps_a_memo = _runs_fewer_lines(first.steps, repeats)
        observed.files_read.update(*(each.files_read for each in (first.steps, *repeats)))
    is_quick = bool(repeats) and worker.ask(Measure(SMALL, "time")).cost < _LONGEST_WARM_UP_SECONDS
    observed.warms_up = is_quick and not observed.keeps_a_memo
    if not worker.problem.has_types:
        _look_for_filled_memos(worker, observed, small)
    if observed.keeps_a_memo:
        worker.process.forget()
    worker.process.end_fork()


def _look_for_filled_memos(worker: Worker, observed: Observations, small: Args) -> None:
    """Note a warning if the function came with a memo that already holds answers."""
    problem = worker.problem
    if not (problem.draw and _find_memos(worker, [])):
        return
    unseen = [small]
    with suppress(ProblemError):  # a memo of subproblems may hold all up to the ranked size
        unseen.append(problem.draw(Recipe(problem.first_workload.ranked_size + 1, 99)).args)
    if memos := ", ".join(_find_memos(worker, unseen[:1]) or _find_memos(worker, unseen[1:] or unseen)):
        observed.warnings["memo"] = (
            f"keeps answers in {memos}, which is already filled, so its times may be too short: clear {memos} first"
        )


def _find_memos(worker: Worker, inputs: list[Args]) -> list[str]:
    """Return the names of the filled containers that act as memos on these inputs, or of all if there are none."""
    worker.process.end_fork()
    outcome = worker.process.ask(worker.limit * (1 + 2 * len(inputs)), FindMemos(inputs))  # it calls twice on each
    return outcome.answer if outcome.verdict == "ok" else []


def first_call(worker: Worker, index: int, what: Measured, warmed: bool, in_a_new_fork: bool = True) -> Outcome:
    """Measure a call on a held input as the first of a new fork. If `warmed`, the small input goes before it."""

    def call() -> Outcome:
        if warmed and in_a_new_fork:
            worker.ask(Measure(SMALL, "time"))
        return worker.ask(Measure(index, what))

    if in_a_new_fork:
        worker.process.end_fork()
    return worker.without_warmup(call)


def choose_timing(first: Outcome, worker: Worker, observed: Observations, args: Args) -> tuple[TimingMethod, bool]:
    """Return how to time the entrant, and whether it remembers.

    It has just made its first call on these arguments, which are the first that it holds.
    """
    if is_proved_pure(worker):
        return "same input", False
    _look_for_state_outside(
        observed, [call.outcome for call in observed.checked if _are_same(call.case.args, args)], first
    )
    if worker.entrant.runnable.starts_afresh:
        return "new input", False
    if observed.keeps_a_memo or first.cost > LONGEST_REPEATED_SECONDS:
        return "first calls", observed.keeps_a_memo
    if (again := worker.ask(Measure(0, "change"))).verdict != "ok":
        return "new input", False
    marks_its_input = again.has_changed_input or _first_call_is_much_slower(
        again, worker.ask(Measure(0, "time", reuses_last_copy=True))
    )
    if _first_call_is_much_slower(first, again) and (
        not worker.process.can_fork or _first_calls_are_always_slower(worker, observed, first)
    ):
        return "first calls", True
    if again.cost < _LONGEST_COUNTED_SECONDS and worker.process.can_fork:
        steps = first_call(worker, 0, "steps", observed.warms_up).steps
        # A cache may take up only what is asked often.
        worker.ask(Time(0, _LONGEST_COUNTED_SECONDS / 5, sends_answer=False))
        if steps and (repeats := _counted(worker, [False, False, not marks_its_input], index=0)):
            observed.files_read.update(steps.files_read)
            if _runs_fewer_lines(steps, repeats[:2]) or _calls_libraries_less(steps, repeats[1]):
                return "first calls", True
            marks_its_input |= repeats[2].own < repeats[1].own or _calls_libraries_less(repeats[1], repeats[2])
    return "new input" if marks_its_input else "same input", False


def note_inspection(worker: Worker, observed: Observations, size: int, call: Outcome) -> None:
    """Time a comparison of the entrant's answer. A user's object may do its work only then, after the clock stops."""

    def seconds() -> float:
        return worker.process.ask(3 * worker.limit, TimeInspection(0)).cost  # a call, a copy and a comparison

    if not worker.problem.has_types and call.cost < _LONGEST_COUNTED_SECONDS and (first := seconds()):
        observed.inspections[size] = min(first, seconds(), seconds()), call.cost


def _first_calls_are_always_slower(worker: Worker, observed: Observations, earliest: Outcome) -> bool:
    """Return whether several more first calls are each much slower than the call after it."""
    for _ in range(_CONFIRMATIONS):
        first = first_call(worker, 0, "memory", observed.warms_up)
        _look_for_state_outside(observed, [earliest], first)
        if not _first_call_is_much_slower(first, worker.ask(Measure(0, "time"))):
            return False
    return True


def _counted(worker: Worker, on_the_last_copy: list[bool], index: int = SMALL) -> list[Steps]:
    """Return the steps of a call for each choice of input.

    If any call fails return none, and let the timed calls find that.
    """
    counts = []
    for choice in on_the_last_copy:
        if (steps := worker.ask(Measure(index, "steps", choice)).steps) is None:
            return []
        counts.append(steps)
    return counts


def _runs_fewer_lines(first: Steps, repeats: list[Steps]) -> bool:
    """Return whether repeated calls run fewer of the user's lines. One line is enough, if their count is steady."""
    later = [each.own for each in repeats]
    return first.own > (later[0] if len(set(later)) == 1 else 4 * statistics.fmean(later))


def _calls_libraries_less(first: Steps, again: Steps) -> bool:
    """Return whether the later call makes clearly fewer calls into libraries."""
    return first.library > 1.25 * again.library + 20


def _first_call_is_much_slower(first: Outcome, again: Outcome) -> bool:
    """Return whether the gap between the two calls is more than a fork's overhead."""
    if first.verdict != "ok" or again.verdict != "ok":
        return False
    work = first.cost - _PAGE_FAULT_SECONDS * first.page_faults
    return work > 1.5 * again.cost + _COLD_SECONDS or first.cost > 10 * (again.cost + _COLD_SECONDS)


def _are_same(first: Args, second: Args) -> bool:
    return repr(first) == repr(second) if isinstance(first, SealedArgs) else are_equal(first, second)


def _look_for_state_outside(observed: Observations, earlier: list[Outcome], later: Outcome) -> None:
    """Note a warning if a first call in a new process was much quicker than an earlier one on the same input."""
    for first in (each for each in earlier if each.verdict == later.verdict == "ok" and not each.warmup):
        if first.cost > _LEAST_SECONDS_KEPT_OUTSIDE + 8 * later.cost:
            observed.warnings["outside"] = (
                f"took {duration(first.cost)} on an input at first, and {duration(later.cost)} later in a new "
                "process. If it keeps answers outside its process, as in a cache file, its times are too short"
            )


def warnings_for(worker: Worker, everyone: dict[Worker, Observations]) -> list[str]:
    """Return a sentence for each reason to doubt the entrant's times."""
    found = dict((observed := everyone[worker]).warnings)
    rivals = [{Path(file).name for file in each.files_read} for other, each in everyone.items() if other is not worker]
    if files := sorted(file for file in observed.files_read if not all(Path(file).name in each for each in rivals)):
        more = f" and {len(files) - 1} more" if len(files) > 1 else ""
        found["outside"] = (
            f"reads the file {place_text(files[0])}{more}, which its input does not name. If that is a cache, "
            "its times are too short"
        )
    for size, (comparing, call) in observed.inspections.items():
        least = min(each.inspections.get(size, (0, 0))[0] for each in everyone.values())
        if comparing > _COLD_SECONDS + 3 * max(call, least):
            found["lazy"] = (
                f"returns an object that takes {duration(comparing)} to look at, after a call of {duration(call)}. "
                "If that is work which it put off, its times are too short: return the finished values"
            )
    if worker.process.compiles_in_every_call:
        found["compiling"] = "compiles again and again, and its times include that"
    return [f"{worker.entrant.name} {text}." for text in found.values()]
