"""Time the ranked size again in sets of new forks, spending the effort on entrants whose order is in doubt.

Who is in doubt is decided at three fixed points, and not after every set: to stop as soon as an interval looked
decisive would make it too narrow. The pilot, which decides first, is left out of their ratios.
"""

import random
from collections.abc import Iterator
from itertools import combinations

from maskbench.analysis.ranking import BUSY_LOAD, fastest_first, ratio_of
from maskbench.effort import Effort
from maskbench.racing.compared import Groups
from maskbench.racing.contest import MOST_ROUNDS, Contest
from maskbench.racing.load import Clocks
from maskbench.supervising.worker import Worker
from maskbench.system.capacity import usable_cores

Plan = dict[Worker, int]  # who is timed in a set, and for how many rounds

_FEWEST_SETS = 3  # with the pilot; two would give an interval three times as wide
_SLOW_ROUND_SECONDS = 8.0  # an entrant whose round takes longer gets one set fewer, since the wait outweighs that
_FEWEST_EXTRA_SETS = 4  # fewer would not settle a pair that three left open
_SETS_FOR_LONG_CALLS = 14  # what it took to find 10% between calls of a second, on a busy machine
_SETS_TO_BE_SURE = 12  # by which most intervals are narrow, so that leaving does not pick out the lucky ones
_SURELY_APART = 1.1  # five times the margin of a ruling
_SECONDS_IN_A_SET = 0.02  # for one entrant; a new fork costs about a fifth of that
_MOST_ENTRANTS_IN_A_SET = 8  # more than this share their seconds, so that a set stays short beside the machine's drift


def time_in_sets(compared: Groups, effort: Effort, end_by: float, clocks: Clocks) -> Iterator[None]:
    """Time the entrants of each contest until each has its sets, or the time is up. This yields after each set."""
    in_doubt = {contest: set[Worker]() for contest in compared}
    spent = 0.0
    for number in range(1, effort.most_sets):
        if number in (1, _FEWEST_SETS):  # and again, since a noisy pilot can make two look far apart
            _add_those_in_doubt(in_doubt, compared, effort)
            seconds, rounds = _share_out(in_doubt, effort, end_by - clocks.now())
        elif number == _SETS_TO_BE_SURE:
            in_doubt = {contest: _not_surely_apart(contest, workers) for contest, workers in in_doubt.items()}
        is_busy = (clocks.others_share() or 0) > BUSY_LOAD  # times are then noisier, and need twice the samples
        has_time = spent < seconds * (2 if is_busy else 1)
        plans = {
            contest: plan
            for contest, workers in compared.items()
            if (plan := _plan(contest, workers, in_doubt[contest] if has_time else set(), rounds))
        }
        expected = sum(c.round_seconds(worker) * count for c, plan in plans.items() for worker, count in plan.items())
        if not plans or clocks.now() + expected > end_by:
            return
        start, cpu_before = clocks.now(), clocks.own_cpu_seconds()
        time_one_set(plans, number)
        if number >= _FEWEST_SETS:
            # An entrant that sleeps takes no CPU time, and must not run on for ever, so wall time counts a little.
            spent += max(clocks.own_cpu_seconds() - cpu_before, expected, (clocks.now() - start) / 4)
        yield


def _not_surely_apart(contest: Contest, workers: set[Worker]) -> set[Worker]:
    """Return those of the entrants whose interval against another is not yet far from a tie."""
    cells = {worker: contest.cells[worker] for worker in workers if contest.cells[worker].status == "ok"}
    ratios = {pair: ratio_of(cells[pair[0]], cells[pair[1]]) for pair in combinations(cells, 2)}
    return {each for pair, ratio in ratios.items() if max(ratio.low, 1 / ratio.high) <= _SURELY_APART for each in pair}


def _add_those_in_doubt(in_doubt: Groups, compared: Groups, effort: Effort) -> None:
    """Add each pair whose order is in doubt, the quickest first, while there is time for a few sets of them all."""
    pairs = [(contest, pair) for contest in compared for pair in _pairs_in_doubt(contest, compared[contest], effort)]
    seconds_left = effort.most_seconds / _FEWEST_EXTRA_SETS - _round_seconds(in_doubt)
    for contest, pair in sorted(pairs, key=lambda each: _round_seconds(dict([each]))):
        if (seconds := _round_seconds({contest: pair - in_doubt[contest]})) < seconds_left:
            in_doubt[contest] |= pair
            seconds_left -= seconds


def _pairs_in_doubt(contest: Contest, workers: set[Worker], effort: Effort) -> Iterator[set[Worker]]:
    """Yield the pairs at the ranked size whose times are close, or whose interval leaves their order open."""
    if contest.size != contest.ranked_size:
        return
    cells = {worker: contest.cells[worker] for worker in workers if contest.cells[worker].status == "ok"}
    for first, second in combinations(cells, 2):
        ratio = ratio_of(cells[first], cells[second])
        if max(ratio.value, 1 / ratio.value) < effort.close_ratio or (ratio.sets >= _FEWEST_SETS and ratio.doubt):
            yield {first, second}


def _round_seconds(groups: Groups) -> float:
    """Return how long one round of all these entrants takes. One that has failed since it joined takes no time."""
    return sum(each.round_seconds(worker) for each in groups for worker in groups[each] if each.cells[worker].samples)


def _share_out(in_doubt: Groups, effort: Effort, seconds_left: float) -> tuple[float, int]:
    """Return the seconds for the extra sets of all who are in doubt, and the number of rounds in each of those sets."""
    entrants = len({(each.first or each, worker) for each, workers in in_doubt.items() for worker in workers})
    round_seconds = _round_seconds(in_doubt)
    usual = max(effort.seconds_each * min(entrants, effort.most_entrants_paid), _SETS_FOR_LONG_CALLS * round_seconds)
    seconds = min(effort.most_seconds, seconds_left if effort.budget else usual)
    seconds_for_rounds = seconds / effort.most_sets / 2  # the other half of a set goes to forking and warming up
    return seconds, max(1, min(MOST_ROUNDS, int(seconds_for_rounds / max(round_seconds, 1e-9))))


def _plan(contest: Contest, workers: set[Worker], in_doubt: set[Worker], rounds_if_in_doubt: int) -> Plan:
    """Return who is timed at this size in the next set: those in doubt, those short of sets, and the fastest."""
    cells = {
        worker: cell
        for worker, cell in contest.cells.items()
        if cell.status == "ok" and worker in workers - contest.near_the_limit
    }
    costs = {worker: contest.round_seconds(worker) for worker in cells}
    owed = {worker: _FEWEST_SETS - (costs[worker] > _SLOW_ROUND_SECONDS) for worker in cells}
    due = {worker for worker, cell in cells.items() if worker in in_doubt or len(cell.samples) < owed[worker]}
    if not due:
        return {}
    fastest = fastest_first(cells.values())[0]  # the ranking gives every ratio to this one
    due |= {worker for worker, cell in cells.items() if cell is fastest}
    share = min(1, _MOST_ENTRANTS_IN_A_SET / len(due))
    return {
        worker: rounds_if_in_doubt if worker in in_doubt else usual_rounds(contest, worker, share) for worker in due
    }


def usual_rounds(contest: Contest, worker: Worker, share: float = 1) -> int:
    """Return the rounds in a set. Three are the fewest whose median drops an outlier.

    Two versions get the same number, since later rounds can be far quicker once the allocator keeps a large block.
    """
    alike = [each for each, cell in contest.cells.items() if cell.samples] if contest.problem.level == "gate" else []
    return contest.rounds_within(_SECONDS_IN_A_SET * share, max(map(contest.round_seconds, [worker, *alike])), most=3)


def time_one_set(plans: dict[Contest, Plan], number: int) -> None:
    """Give each planned entrant a new fork, and have them take turns."""
    # Cores differ from moment to moment, so those who need only one all get the same.
    core = random.SystemRandom().choice(usable_cores())
    for contest, planned in plans.items():
        rounds = {worker: count for worker, count in planned.items() if contest.cells[worker].samples}
        for worker in list(rounds):
            needs_one = contest.cells[worker].clock == "cpu" and not worker.entrant.header.threaded
            worker.process.core = core if needs_one else None
            if (held := contest.hold(worker)).verdict != "ok":
                contest.accept(worker, 0, held)
                del rounds[worker]
        contest.time_rounds(rounds, number)
        for worker in planned:
            worker.process.release_memory()
