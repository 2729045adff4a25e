"""Choose an entrant's cases by its policy. Entrants that get the same input share its case."""

from functools import cached_property

from maskbench.checking.cases.case import Case, in_order
from maskbench.checking.cases.generated import generated_cases
from maskbench.comparing.tolerance import as_written
from maskbench.entrants.policy import Policy
from maskbench.problems.loaded import LoadedProblem
from maskbench.transport.answers import plain


class Cases:
    def __init__(self, problem: LoadedProblem) -> None:
        self.problem = problem

    def for_policy(self, policy: Policy) -> list[Case]:
        if policy.decides:
            return [case for case in self._generated if case.name or not case.fresh]
        return self._of_the_judge if policy.is_judged else self._of_the_problem

    @cached_property
    def _of_the_problem(self) -> list[Case]:
        listed = in_order(self.problem, [*self._small, *self._stated, *map(Case, self.problem.larger_inputs())])
        return listed if self._small else self._generated + listed

    @cached_property
    def _of_the_judge(self) -> list[Case]:
        """Return the judge's own inputs, or else the problem's.

        The examples come after the generated ones, which shrink better.
        """
        problem, judge = self.problem, self.problem.judge
        hardest = in_order(problem, (Case(args, fresh=True) for args in judge.hardest()))
        if quick := in_order(problem, map(Case, judge.inputs())):
            return quick + hardest
        listed = [case for case in (*in_order(problem, self._small), *self._stated) if judge.allows(*case.args)]
        return sorted([*self._generated, *listed, *hardest], key=lambda case: case.fresh)

    @cached_property
    def _generated(self) -> list[Case]:
        return generated_cases(self.problem)

    @cached_property
    def _small(self) -> list[Case]:
        return [Case(args) for args in self.problem.small_inputs()]

    @cached_property
    def _stated(self) -> list[Case]:
        return stated_cases(self.problem)


def stated_cases(problem: LoadedProblem) -> list[Case]:
    """Return the cases whose answers the problem states."""
    pairs = list(problem.edge_cases())
    pairs += [problem.example] if problem.example and problem.example not in pairs else []
    return [Case(args, as_written(plain(expected))) for args, expected in pairs]
