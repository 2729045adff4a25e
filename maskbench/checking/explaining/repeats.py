"""Find out, by counting its calls, whether a search solves the same states again and again."""

from maskbench.analysis.climbing import Climb
from maskbench.checking.explaining import sanitizers
from maskbench.contract import Args
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.variants import variant
from maskbench.problems.loaded import LoadedProblem
from maskbench.profiling.calls import count_calls
from maskbench.protocol.outcome import Work
from maskbench.results.verdicts import Finding
from maskbench.supervising.worker import Worker
from maskbench.text.wording import input_text, number

_REPEATS_THAT_COUNT = 1.2  # a sound memo expands each state exactly once
_CALL_SECONDS = 6.0  # for one counted call, with room for a slow machine to reach the count below
_MOST_CALLS = 150_000  # which the profiler follows in about a second
_MOST_PYTHON_CALLS_IF_IN_TIME = 15_000  # the profiler is slow, and most files that finish have nothing to show
_SECONDS = 3.0  # for the whole climb, after a time-out
_SECONDS_IF_IN_TIME = 1.0  # less, since every file that passes pays it
_INPUTS_COMPARED = 4  # on any one, a lucky order of moves can make up for the repeats


def repeated_states(problem: LoadedProblem, counted: Entrant, timed_out: bool) -> list[Finding]:
    """Return a finding if the entrant searches states again.

    `counted` is Python, or the build of C or C++ that counts.
    """
    if not problem.judge.sound_memo:
        return []
    largest = _count_up_the_sizes(problem, counted, timed_out)[:_INPUTS_COMPARED]
    with Worker(problem, variant(problem, problem.judge.sound_memo), _CALL_SECONDS) as worker:
        for args, work in largest:
            if work.expansions <= _REPEATS_THAT_COUNT * work.expanded_states:
                break
            sound = count_calls(worker, args, _MOST_CALLS).work
            if sound and sound.finished and (evidence := _evidence(problem, args, work, sound)):
                cause = "The same states are solved again and again: the memo is missing, copied or half-used."
                hint = " Is it passed without an &?" if counted.header.backend == "c++" and timed_out else ""
                return [Finding("repeated_states", f"{cause}{hint} At {input_text(args, 40)} it makes {evidence}")]
    return []


def _evidence(problem: LoadedProblem, args: Args, work: Work, sound: Work) -> str:
    # Far fewer states than a sound memo meets means that part of its position is kept where counting cannot see.
    are_states_seen = 2 * work.states >= sound.states and work.expansions > _REPEATS_THAT_COUNT * sound.expansions
    most = problem.judge.most_calls(*args) if problem.judge.most_calls else work.calls
    if are_states_seen:
        return (
            f"{work.calls:,} calls on {work.states:,} distinct states, and searches a state "
            f"{number(work.expansions / work.expanded_states)} times on average. A sound memo searches each once, in "
            f"{sound.calls:,} calls on {sound.states:,} states."
        )
    if work.calls > most:
        return f"{work.calls:,} calls. Trying every move from every state once would take at most {most:,}."
    return ""


def _count_up_the_sizes(problem: LoadedProblem, counted: Entrant, timed_out: bool) -> list[tuple[Args, Work]]:
    """Return the inputs that could be counted, most calls first."""
    most = _MOST_PYTHON_CALLS_IF_IN_TIME if counted.in_python and not timed_out else _MOST_CALLS
    environment = {} if counted.in_python else {**sanitizers.environment(), "MASKBENCH_MOST_CALLS": str(most)}
    workload, climb = problem.first_workload, Climb(most_seconds=_SECONDS if timed_out else _SECONDS_IF_IN_TIME)
    found: list[tuple[Args, Work]] = []
    with Worker(problem, counted, _CALL_SECONDS, environment) as worker:
        for size in climb.through(each for each in workload.full_sizes if each <= workload.ranked_size):
            for args in (each for each in workload.inputs(size) if climb.may_try(size) and problem.judge.allows(*each)):
                outcome = count_calls(worker, args, most)
                if outcome.work and outcome.work.finished:
                    found.append((args, outcome.work))
                    climb.record(size, outcome.cost)
                # Calls decide when to stop, so that a slow machine finds the same. Time stops a file that makes few.
                has_enough = not timed_out and sum(work.calls for _, work in found) > 2 * most
                if has_enough or not (outcome.work and outcome.work.finished):
                    climb.stop()
    return sorted(found, key=lambda pair: -pair[1].calls)
