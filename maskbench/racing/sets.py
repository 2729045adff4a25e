"""Time the ranked size again in sets of new forks, spending the effort on entrants whose order is in doubt.

Who is in doubt is decided at the start, from the pilot, which is then left out of their ratios. Nobody leaves that
group: to stop as soon as an interval looked decisive would make it too narrow.
"""

import random
import time
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from maskbench.analysis.ranking import BUSY_LOAD, fastest_first, ratio_of
from maskbench.racing.contest import Contest
from maskbench.racing.load import LoadWatch, own_cpu_seconds
from maskbench.results import Settings
from maskbench.supervising.worker import Worker
from maskbench.system.capacity import usable_cores

Ladder = list[Contest]
Groups = dict[Contest, set[Worker]]
TwoNames = tuple[str, str]  # entrants that the report compares with each other

_FEWEST_SETS = 3  # with the pilot
_FEWEST_SETS_IF_SLOW = 2
_SLOW_ROUND_SECONDS = 8.0
_SECONDS_IN_A_SET = 0.02  # for each entrant and size
_SECONDS_IN_A_SET_FOR_ALL = 0.16  # which a large field shares
_QUICK_ROUND_SECONDS = 0.25
_PAIRS_ROUND_SECONDS_IF_FULL = 1.5
_CLOSE = 1.5
# What those in doubt get, unless there is a budget: so many seconds each, or so many sets if that is more.
_SECONDS_EACH, _SECONDS_EACH_IF_FULL, _MOST_ENTRANTS_COUNTED = 1.2, 3.0, 4
_SETS_IF_SLOW = 14
_FEWEST_EXTRA_SETS = 4
_MORE_IF_BUSY = 2


def is_close(ratio: float) -> bool:
    return 1 / _CLOSE < ratio < _CLOSE


class Effort(NamedTuple):
    most_seconds: float  # of CPU time for each problem, past the sets that everyone gets
    is_in_doubt: Callable[[float], bool] = is_close  # given the pilot's ratio, either way up
    profiles: bool = False  # after the race
    is_timed: bool = True  # or else they are only checked
    share_of_the_usual: float = 1  # of the seconds that each entrant in doubt gets


def time_in_sets(
    ladders: list[Ladder], pairs: list[TwoNames], settings: Settings, effort: Effort, end_by: float
) -> Iterator[None]:
    """Yields after each set."""
    compared = {
        contest: workers - {worker for each in ladder for worker, cell in each.cells.items() if cell.fault}
        for ladder in ladders
        for contest, workers in _compared_sizes(ladder, pairs, settings).items()
    }
    in_doubt = {contest: set[Worker]() for contest in compared}
    spent, load = 0.0, LoadWatch()
    for number in range(1, settings.sets):
        if number in (1, _FEWEST_SETS):  # and again, since a noisy pilot can make two look far apart
            _add_those_in_doubt(in_doubt, compared, effort)
            seconds, rounds = _share_out(in_doubt, settings, effort, end_by)
        is_busy = (load.others_share() or 0) > BUSY_LOAD  # and so times are noisier
        has_time = spent < seconds * (_MORE_IF_BUSY if is_busy else 1)
        plans = {
            contest: plan
            for contest, workers in compared.items()
            if (plan := _plan(contest, workers, in_doubt[contest] if has_time else set(), rounds))
        }
        expected = sum(c.round_seconds(worker) * count for c, plan in plans.items() for worker, count in plan.items())
        if not plans or time.monotonic() + expected > end_by:
            return
        start, cpu_before = time.monotonic(), own_cpu_seconds()
        _time_one_set(plans, number)
        if number >= _FEWEST_SETS:  # an entrant that sleeps takes no CPU time, and must not run on for ever
            spent += max(own_cpu_seconds() - cpu_before, expected, (time.monotonic() - start) / 4)
        yield


def _add_those_in_doubt(in_doubt: Groups, compared: Groups, effort: Effort) -> None:
    """The quickest pairs first, while there is time for a few sets of them all."""
    pairs = [(contest, pair) for contest in compared for pair in _pairs_in_doubt(contest, compared[contest], effort)]
    seconds_left = effort.most_seconds / _FEWEST_EXTRA_SETS - _round_seconds(in_doubt)
    for contest, pair in sorted(pairs, key=lambda each: _round_seconds(dict([each]))):
        if (seconds := _round_seconds({contest: pair - in_doubt[contest]})) < seconds_left:
            in_doubt[contest] |= pair
            seconds_left -= seconds


def _pairs_in_doubt(contest: Contest, workers: set[Worker], effort: Effort) -> Iterator[set[Worker]]:
    cells = {worker: contest.cells[worker] for worker in workers if contest.cells[worker].status == "ok"}
    for a, b in combinations(cells, 2) if contest.size == contest.ranked_size else ():
        ratio = ratio_of(cells[a], cells[b])
        if effort.is_in_doubt(ratio.value) or (ratio.sets >= _FEWEST_SETS and ratio.doubt):
            yield {a, b}


def _round_seconds(groups: Groups) -> float:
    """One that has failed since it joined has no time."""
    return sum(each.round_seconds(worker) for each in groups for worker in groups[each] if each.cells[worker].samples)


def _share_out(in_doubt: Groups, settings: Settings, effort: Effort, end_by: float) -> tuple[float, int]:
    """The seconds for all their extra sets, and the rounds in each set."""
    entrants, round_seconds = sum(map(len, in_doubt.values())), _round_seconds(in_doubt)
    each = _SECONDS_EACH_IF_FULL * entrants if settings.full else _SECONDS_EACH * min(entrants, _MOST_ENTRANTS_COUNTED)
    wanted = (
        end_by - time.monotonic()
        if settings.budget
        else max(each * effort.share_of_the_usual, _SETS_IF_SLOW * round_seconds)
    )
    seconds = min(effort.most_seconds, wanted)
    return seconds, max(1, min(settings.rounds, int(seconds / settings.sets / 2 / max(round_seconds, 1e-9))))


def _compared_sizes(ladder: Ladder, pairs: list[TwoNames], settings: Settings) -> Groups:
    """Everyone is compared at the ranked size, and a race with no variants at every size that is quick.

    If some were too slow for the ranked size, everyone is compared at the largest size that is quick for all. Each of
    the pairs that holds such an entrant is compared at the largest size that is quick for both.
    """
    climbed = [contest for contest in ladder if contest.size <= contest.ranked_size]
    compared = {contest: set(contest.cells) for contest in climbed if contest.size == contest.ranked_size}
    if all(
        worker.entrant.policy.is_judged and not worker.entrant.policy.is_earlier
        for contest in climbed
        for worker in contest.cells
    ):
        for contest in climbed:  # so that a crossover has evidence on both sides
            if all(
                contest.round_seconds(w) < _QUICK_ROUND_SECONDS for w, cell in contest.cells.items() if cell.samples
            ):
                compared[contest] = set(contest.cells)
    too_slow = {w for contest in climbed for w, cell in contest.cells.items() if cell.status in ("timeout", "too_slow")}
    too_slow = {worker for worker in too_slow if ladder[0].cells[worker].samples}
    if not too_slow:
        return compared

    def timed(contest: Contest) -> set[Worker]:
        return {worker for worker, cell in contest.cells.items() if cell.samples and cell.status == "ok"}

    def is_quick(contest: Contest, workers: set[Worker], seconds: float) -> bool:
        # By the first set alone, so that the choice stays the same from set to set.
        cells = [contest.cells[worker] for worker in workers & timed(contest)]
        return len(cells) == len(workers) and all(sum(c.samples[0].times(c.clock)[0]) < seconds for c in cells)

    for contest in [each for each in climbed if is_quick(each, too_slow | timed(each), _QUICK_ROUND_SECONDS)][-1:]:
        compared[contest] = set(contest.cells)
    seconds = _PAIRS_ROUND_SECONDS_IF_FULL if settings.full else _QUICK_ROUND_SECONDS
    for pair in pairs:
        both = {worker for worker in ladder[0].cells if worker.entrant.name in pair}
        if len(both) == 2 and both & too_slow:
            for contest in [each for each in climbed if is_quick(each, both, seconds)][-1:]:
                compared[contest] = compared.get(contest, set()) | both
    return compared


def _plan(contest: Contest, workers: set[Worker], in_doubt: set[Worker], rounds_if_in_doubt: int) -> dict[Worker, int]:
    """Who is timed at this size in the next set, and for how many rounds."""
    cells = {
        w: cell for w, cell in contest.cells.items() if cell.status == "ok" and w in workers - contest.near_the_limit
    }
    costs = {worker: contest.round_seconds(worker) for worker in cells}
    due = (in_doubt & cells.keys()) | {
        worker
        for worker, cell in cells.items()
        if len(cell.samples) < (_FEWEST_SETS_IF_SLOW if costs[worker] > _SLOW_ROUND_SECONDS else _FEWEST_SETS)
    }
    if due:  # the ranking gives every ratio to the fastest
        fastest = fastest_first(cells.values())[0]
        due |= {worker for worker, cell in cells.items() if cell is fastest}
    seconds = min(_SECONDS_IN_A_SET, _SECONDS_IN_A_SET_FOR_ALL / max(len(due), 1))
    return {
        worker: rounds_if_in_doubt if worker in in_doubt else contest.rounds_within(seconds, costs[worker], 3)
        for worker in due
    }


def _time_one_set(plans: dict[Contest, dict[Worker, int]], number: int) -> None:
    # Cores differ from moment to moment, so those who need only one all get the same.
    core = random.SystemRandom().choice(usable_cores())
    for contest, planned in plans.items():
        rounds = {worker: count for worker, count in planned.items() if contest.cells[worker].samples}
        for worker in list(rounds):
            needs_one = contest.cells[worker].clock == "cpu" and not worker.entrant.header.threaded
            worker.core = core if needs_one else None
            if (held := contest.hold(worker)).verdict != "ok":
                contest.accept(worker, 0, held)
                del rounds[worker]
        contest.time_rounds(rounds, number)
        for worker in planned:
            worker.rest()
