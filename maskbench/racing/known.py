"""Race on known cases, such as a contest's own tests, in place of a problem's workloads."""

from dataclasses import replace

from maskbench.checking.cases.case import Case, spread
from maskbench.contract import Workload
from maskbench.problems.loaded import LoadedProblem

_MOST_GROUPS = 6  # as many sizes as a workload usually has
_MOST_IN_A_GROUP = 12  # each is timed in every round, so more would leave time for fewer sets


def racing_on(problem: LoadedProblem, known: list[Case]) -> LoadedProblem:
    """Return the problem with these cases as its one workload.

    They are grouped by size, and each group goes from its largest, which names it, down to half of that.
    """
    groups: dict[int, list[Case]] = {}
    for case in sorted(known, key=lambda case: -case.size(problem)):
        size = max(1, case.size(problem))
        if not groups or 2 * size <= min(groups):
            groups[size] = []
        groups[min(groups)].append(case)
    sizes = sorted(groups)[-_MOST_GROUPS:]
    inputs = {size: [case.args for case in spread(groups[size], _MOST_IN_A_GROUP)] for size in sizes}
    description = (
        f"Known cases, grouped by size. Each size stands for up to {_MOST_IN_A_GROUP} cases, from itself down to half "
        f"of that. The largest has {len(inputs[sizes[-1]])}, of the {len(known):,} that were checked."
    )
    as_given = {repr(case.args): case.stdin for case in known if case.stdin is not None}
    as_stdin = problem.judge.as_stdin
    return replace(
        problem,
        workloads={"cases": Workload(description, inputs.__getitem__, sizes, sizes, sizes[-1])},
        judge=replace(problem.judge, as_stdin=lambda *args: as_given.get(repr(args)) or as_stdin(*args)),
        # These are about the inputs that the problem makes itself.
        draw=None,
        draw_allowed=None,
        counted_size=None,
        claims=tuple,
        answer_map=None,
    )
