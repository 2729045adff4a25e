"""Profile one entrant, or two at one size. No call that is made here is timed for a race or ruled on."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from maskbench.contract import Workload
from maskbench.entrants.entrant import Entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.profiling import listing, sizes, wording
from maskbench.profiling.in_worker.sampling import Place
from maskbench.profiling.native import NativeWatcher
from maskbench.profiling.python import PythonWatcher
from maskbench.profiling.readings import Failed, Reading, Watcher
from maskbench.protocol.outcome import Outcome
from maskbench.results.profiles import Profile
from maskbench.results.rewording import with_text_changed
from maskbench.supervising.worker import Worker
from maskbench.text.errors import BadInput
from maskbench.transport.sealing import identity_of

_HOT_SHARE = 0.2
_MOST_HOT_LINES = 3
_LEAST_MEMORY = 1 << 20
_LEAST_REPEATS = 2
_RETIMINGS, _RETIMING_SECONDS = 9, 0.8
_COUNTED_SIZES = 4
_MOST_SECONDS_FOLLOWED = 0.03
_LANGUAGE_NAMES = {"javascript": "JavaScript", "other": "a program that a command runs"}


class ProfileEffort(NamedTuple):
    """How much time a profile may take."""

    call_seconds: float  # the longest call that is worth profiling
    share_of_lines: float  # of the most that are ever counted
    samples: int
    sampling_seconds: float
    finds_growth: bool


THOROUGH = ProfileEffort(call_seconds=1.5, share_of_lines=1, samples=250, sampling_seconds=1.2, finds_growth=True)
AFTER_A_TIME_OUT = ProfileEffort(
    call_seconds=1.0, share_of_lines=0, samples=150, sampling_seconds=0.7, finds_growth=False
)
BRIEF = ProfileEffort(call_seconds=0.03, share_of_lines=0.1, samples=100, sampling_seconds=0.3, finds_growth=False)


class Measured(NamedTuple):
    profile: Profile
    hot_line: str = ""  # in a sentence, with its text
    repeats: str = ""  # the sentence on arguments that are solved again and again


def profiles(
    problem: LoadedProblem,
    entrants: Sequence[Entrant],
    limit: float,
    size: int | None = None,
    effort: ProfileEffort = THOROUGH,
) -> list[Measured]:
    """Profile the entrants at this size, or else at the largest up to the ranked one that is quick for them all."""
    if size and problem.has_named_inputs:
        raise BadInput("these inputs are named, and have no size: the slowest is profiled")
    with ExitStack() as stack:
        runs = [_Run(stack.enter_context(Worker(problem, each, limit)), effort, stack) for each in entrants]
        for run in runs:
            run.climb(size, min((each.readings[-1].size for each in runs if each.readings), default=None))
            if problem.has_named_inputs and run.readings:  # the next is profiled on the same one
                chosen = {name: each for name, each in problem.workloads.items() if _holds(each, run.readings[-1])}
                for other in runs:
                    other.worker.problem = replace(problem, workloads=chosen)
        common = min((run.readings[-1].size for run in runs if run.readings), default=0)
        for run in runs:
            run.readings = [each for each in run.readings if each.size <= common]
        memories = [run.readings[-1].plain.memory or 0 for run in runs if run.readings]
        measured = [run.finish(memories) for run in runs]
        if len(runs) == 2 and all(run.readings for run in runs):
            measured[0].profile.findings += _doubts_about_answers(*runs)
        return [_with_repository_paths(problem, each) for each in measured]


def _holds(workload: Workload, reading: Reading) -> bool:
    return identity_of(workload.inputs(1)[0]) == identity_of(reading.args)


def _with_repository_paths(problem: LoadedProblem, measured: Measured) -> Measured:
    if problem.environment is None:
        return measured
    reword = problem.environment.with_repository_paths
    profile = with_text_changed(measured.profile, lambda text, field: reword(text))
    return Measured(profile, reword(measured.hot_line), measured.repeats)


def _doubts_about_answers(first: "_Run", second: "_Run") -> list[str]:
    args = first.readings[-1].args
    ours, theirs = (run.worker.check(args, fresh=True) for run in (first, second))
    if ours.can_be_compared and theirs.can_be_compared:
        found = first.worker.problem.difference(args, ours.answer, theirs.answer)
        if found and found.is_certain and not first.worker.problem.judge.modulus:
            return [f"Its answer differs from that of {second.worker.entrant.name} here: {found.text}."]
    return []


class _Run:
    def __init__(self, worker: Worker, effort: ProfileEffort, stack: ExitStack) -> None:
        self.worker, self.entrant, self.effort, self._stack = worker, worker.entrant, effort, stack
        self.readings: list[Reading] = []
        self.watcher: Watcher | None = None
        self.failure = ""

    def climb(self, wanted: int | None, largest: int | None) -> None:
        limit, ranked = self.worker.limit, self.worker.problem.first_workload.ranked_size
        try:
            self.worker.limit = limit if wanted else min(limit, 1 + 2 * self.effort.call_seconds)
            spoils_its_state = sizes.start_up(self.worker, wanted or largest or ranked)
            self.readings = sizes.readings_up_to(
                self.worker, wanted or largest or ranked, self.effort.call_seconds, bool(wanted)
            )
            self.worker.limit = limit
            if self.readings:
                self.worker.process.stop_auditing()  # which slows some calls and not others
                if self.entrant.policy.must_be_pure and self.readings[-1].seconds < _MOST_SECONDS_FOLLOWED:
                    self.worker.answer_at_start(self.readings[-1].args)  # as in a race, it is warm
                self.watcher = _watcher_for(self.worker, self.effort, self._stack, spoils_its_state)
            self._count(may_go_lower=not wanted)
        except Failed as error:
            self.failure = str(error)

    def _count(self, may_go_lower: bool) -> None:
        """Count the lines from a few sizes down, to learn how far up they can be counted."""
        if self.watcher is None or not self.effort.share_of_lines:
            return
        most, counted = int(self.effort.share_of_lines * self.watcher.most_lines), list[Reading]()
        for reading in self.readings[-_COUNTED_SIZES:]:
            totals = [each.runs.total() for each in counted[-2:] if each.runs]
            if may_go_lower and len(totals) == 2 and totals[1] ** 2 / totals[0] > 1.2 * most:
                break
            self.watcher.count(reading, most if may_go_lower else 5 * most)
            if reading.runs is None:
                break
            if not reading.runs:  # it is compiled, and runs no line of Python
                reading.runs = None
                return
            counted.append(reading)
        if counted and may_go_lower:
            self.readings = self.readings[: self.readings.index(counted[-1]) + 1]

    def finish(self, memories: list[int]) -> Measured:
        profile = Profile(self.entrant.name)
        try:
            if self.failure or not self.readings:
                raise Failed(self.failure or "it answers none of the inputs")
            return self._measure(profile, memories)
        except Failed as error:
            profile.findings.append(f"It could not be profiled. {wording.capitalised(str(error))}")
            return Measured(profile)

    def _measure(self, profile: Profile, memories: list[int]) -> Measured:
        larger, smaller = self.readings[-1], self._smaller() if self.effort.finds_growth else None
        factors = self._time_again([larger, *filter(None, [smaller])])
        profile.size, profile.seconds, profile.memory = larger.size, larger.seconds, larger.plain.memory
        size_name, workloads = self.worker.problem.size_name, self.worker.problem.workloads
        if size_name and len(workloads) > 1:
            profile.workload = next(iter(workloads))
        elif not size_name and self.worker.problem.answers != "collected":
            profile.input = next(name for name, each in workloads.items() if _holds(each, larger))
        growth = [wording.growth_of_time(smaller, larger, size_name, factors)] if smaller else []
        if self.watcher and larger.runs is None and len(memories) > 1:
            self.watcher.count(larger, self.watcher.most_lines)
        if self.watcher:
            self.watcher.sample(larger, self.effort.samples, self.effort.sampling_seconds)
        if self.watcher is None or not (larger.runs or larger.samples):
            profile.findings = [self._why_there_are_no_lines(), *growth]
            return Measured(profile)
        places = listing.places_seen(larger)
        profile.lines = [listing.line_at(self.entrant, larger, place) for place in places]
        profile.context, profile.samples = list(listing.context_of(self.entrant, places)), larger.samples.total()
        hot = _hot_places(larger)
        profile.findings = [*self._shares_in_words(hot, smaller, larger), *growth]
        profile.findings += filter(None, [self.watcher.unseen])
        profile.callers = listing.callers_of(self.entrant, larger, places[0])
        repeats = self._repeats(larger) if self.effort.finds_growth or self.entrant.policy.is_judged else ""
        profile.findings += filter(
            None, [repeats, self._allocation(larger, memories) if self.effort.finds_growth else ""]
        )
        named = ""
        for line in profile.lines[: bool(hot)]:
            name = wording.name_of(line, self._main_file)
            named = f"At {size_name} {larger.size:,}, {name} takes {line.share:.0%} of the time: {line.text.strip()}"
        return Measured(profile, named, repeats)

    @property
    def _main_file(self) -> str:
        return listing.shown_name(str(self.entrant.path))

    def _why_there_are_no_lines(self) -> str:
        if self.watcher:
            return self.watcher.unseen or "Lines are not available, since none of its time is in your own code."
        backend = self.entrant.header.backend
        return f"Lines are not available for {_LANGUAGE_NAMES.get(backend, backend.title())}."

    def _smaller(self) -> Reading | None:
        """Return a reading at half the size, unless that is so much quicker that it shows nothing."""
        larger = self.readings[-1]
        fitting = [each for each in self.readings[:-1] if each.seconds > larger.seconds / 50] or self.readings[-2:-1]
        return min(fitting, key=lambda each: abs(2 * each.size - larger.size), default=None)

    def _time_again(self, readings: list[Reading]) -> list[float]:
        """Time the readings in turn, since the machine's speed may have changed. The most typical round is kept.

        Return the first's time over the second's in each round, in order.
        """
        seconds = sum(reading.seconds for reading in readings)
        if not (self.effort.finds_growth and (rounds := min(_RETIMINGS, int(_RETIMING_SECONDS / seconds)))):
            return []

        def factor(outcomes: list[Outcome]) -> float:
            return outcomes[0].cost / (outcomes[1].cost if len(outcomes) > 1 else 1)

        times = [[sizes.timed_again(self.worker, reading) for reading in readings] for _ in range(rounds)]
        times.sort(key=factor)
        for reading, outcome in zip(readings, times[(rounds - 1) // 2], strict=True):
            reading.plain = outcome
        return list(map(factor, times))

    def _shares_in_words(self, hot: list[Place], smaller: Reading | None, larger: Reading) -> Iterator[str]:
        assert self.watcher
        if self.watcher.unseen and not larger.samples:
            return
        if (count := larger.samples.total()) < wording.FEWEST_SAMPLES:
            yield f"The call is too short to sample well: the shares rest on only {count} samples."
            return
        if not hot:
            most = wording.percent(larger.share(larger.samples.most_common(1)[0][0]))
            yield f"The time is spread evenly: no line takes more than {most}."
            return
        growths = {}
        if smaller and larger.runs:
            if smaller.runs is None:
                self.watcher.count(smaller, self.watcher.most_lines)
            self.watcher.sample(smaller, self.effort.samples // 2, self.effort.sampling_seconds / 2)
            growths = {
                place: wording.growth_of_line(place, smaller, larger, self.worker.problem.size_name) for place in hot
            }
        texts = {
            place: listing.text_at(self.entrant, place) for place, (_, costs_more) in growths.items() if costs_more
        }
        before, after = (self.watcher.containers(each, texts) if texts and each else {} for each in (smaller, larger))
        for place in hot:
            name = wording.name_of(listing.line_at(self.entrant, larger, place), self._main_file)
            text = f"{wording.capitalised(name)} takes {wording.percent(larger.share(place))} of the time."
            grown = [
                (key[1], *found)
                for key, found in after.items()
                if key[0] == place and not wording.is_same(found[0] / before.get(key, (1,))[0])
            ]
            growth = growths.get(place, ("",))[0]
            yield f"{text} {growth}{wording.containers_text(grown)}." if growth else text

    def _repeats(self, larger: Reading) -> str:
        """Say whether it solves the same arguments again, at the largest size whose calls are few enough to follow."""
        assert self.watcher
        costly = larger.functions_with_most_time()
        for reading in _ever_quicker(self.readings):
            if (work := self.watcher.calls(reading, costly)) is None or not work.finished:
                continue
            solved, distinct = (work.expansions, work.expanded_states) if work.expansions else (work.calls, work.states)
            is_python = isinstance(self.watcher, PythonWatcher)
            is_repeated = solved >= max(10, _LEAST_REPEATS * distinct) and work.has_steady_results
            return wording.repeats_text(work, reading.size, is_python) if is_repeated else ""
        return ""

    def _allocation(self, larger: Reading, memories: list[int]) -> str:
        """Name the line that allocates most, if the entrant takes much memory and twice as much as a rival."""
        assert self.watcher
        memory = larger.plain.memory or 0
        if memory < _LEAST_MEMORY or (len(memories) > 1 and memory < 2 * min(memories)):
            return ""
        for reading in self.readings[::-1][:_COUNTED_SIZES]:
            for place, raised in (found := self.watcher.allocation(reading)).most_common(1):
                if reading is larger and found.total() < _LEAST_MEMORY:  # the rest was not of its own allocating
                    return ""
                name = wording.name_of(listing.line_at(self.entrant, larger, place), self._main_file)
                return wording.allocation_text(name, raised, found.total(), reading.size)
        return ""


def _watcher_for(worker: Worker, effort: ProfileEffort, stack: ExitStack, spoils_its_state: bool) -> Watcher | None:
    if worker.entrant.file.built_for:
        return NativeWatcher(worker, counts_too=effort.share_of_lines > 0)
    return None if worker.entrant.runnable.is_external else PythonWatcher(worker, stack, spoils_its_state)


def _hot_places(reading: Reading) -> list[Place]:
    """Return the lines that take most of the time.

    There are none if it is spread evenly, or the samples are too few.
    """
    places = [place for place, _ in reading.samples.most_common(_MOST_HOT_LINES)]
    first, _, third = [*map(reading.share, places), 0, 0, 0][:3]
    is_even = first < 0.25 or (first < 0.45 and first < 1.5 * third)
    if is_even or reading.samples.total() < wording.FEWEST_SAMPLES:
        return []
    return [place for place in places if reading.share(place) >= _HOT_SHARE]


def _ever_quicker(readings: list[Reading]) -> list[Reading]:
    """Return a few readings at which to try following its calls, which is slow."""
    few = [each for each in readings if each.seconds < _MOST_SECONDS_FOLLOWED] or readings[:1]
    chosen = few[-1:]
    for reading in reversed(few):
        chosen += [reading] if reading.seconds < chosen[-1].seconds / 8 else []
    return chosen[:3]
