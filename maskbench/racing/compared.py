"""Choose the sizes at which entrants are timed in sets, so that each comparison in the report has an interval."""

from maskbench.effort import Effort
from maskbench.racing.contest import Contest
from maskbench.supervising.worker import Worker

Ladder = list[Contest]  # of one workload, by rising size
Groups = dict[Contest, set[Worker]]
TwoNames = tuple[str, str]  # of entrants that the report compares with each other

_QUICK_ROUND_SECONDS = 0.25  # the fewest sets of a whole field then take a few seconds


def compared_groups(ladders: list[Ladder], pairs: list[TwoNames], effort: Effort) -> Groups:
    """Return who is compared at each size. An entrant that went wrong anywhere on a ladder is left out of it."""
    groups: Groups = {}
    for ladder in ladders:
        at_fault = {worker for contest in ladder for worker, cell in contest.cells.items() if cell.fault}
        groups |= {contest: workers - at_fault for contest, workers in _compared_on(ladder, pairs, effort).items()}
    return groups


def _compared_on(ladder: Ladder, pairs: list[TwoNames], effort: Effort) -> Groups:
    """Compare everyone at the ranked size, and at the smaller sizes that a crossover or a slow entrant needs."""
    climbed = [contest for contest in ladder if contest.size <= contest.ranked_size]
    compared = {contest: set(contest.cells) for contest in climbed if contest.size == contest.ranked_size}
    policies = [worker.entrant.policy for contest in climbed for worker in contest.cells]
    if all(policy.is_judged and not policy.is_earlier for policy in policies):
        # Only users' entrants race, so there is time to give a crossover evidence on both sides.
        for contest in climbed:
            if all(
                contest.round_seconds(w) < _QUICK_ROUND_SECONDS for w, cell in contest.cells.items() if cell.samples
            ):
                compared[contest] = set(contest.cells)
    stopped = {w for contest in climbed for w, cell in contest.cells.items() if cell.status in ("timeout", "too_slow")}
    if not (too_slow := {worker for worker in stopped if ladder[0].cells[worker].samples}):
        return compared
    quick_for_all = [each for each in climbed if _is_quick(each, too_slow | _timed(each), _QUICK_ROUND_SECONDS)]
    if quick_for_all:
        compared[quick_for_all[-1]] = set(quick_for_all[-1].cells)
    for pair in pairs:
        both = {worker for worker in ladder[0].cells if worker.entrant.name in pair}
        quick_for_both = [each for each in climbed if _is_quick(each, both, effort.pair_round_seconds)]
        if len(both) == 2 and both & too_slow and quick_for_both:
            compared[quick_for_both[-1]] = compared.get(quick_for_both[-1], set()) | both
    return compared


def _timed(contest: Contest) -> set[Worker]:
    return {worker for worker, cell in contest.cells.items() if cell.samples and cell.status == "ok"}


def _is_quick(contest: Contest, workers: set[Worker], seconds: float) -> bool:
    """Return whether all these entrants have a time at this size, and each one's first round took under the seconds."""
    cells = [contest.cells[worker] for worker in workers & _timed(contest)]
    return len(cells) == len(workers) and all(sum(cell.samples[0].times(cell.clock)[0]) < seconds for cell in cells)
