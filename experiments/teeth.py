"""Plant small faults in the plain Python variants, and count those that the judge's cases catch.

Usage: python experiments/teeth.py [PROBLEM...]

A planted fault that passes the judge's cases is tried on other inputs within the judge's limits. If it fails one of
those it has survived, and is printed. Otherwise it is taken to change no answer, and is not counted. To save time, the
further cases are tried only on such faults, which can only understate what they catch. A fault that only
makes a variant slower is no change.
"""

import ast
import copy
import random
import resource
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from maskbench.catalogue.packages import package_of
from maskbench.catalogue.problems import problem_names
from maskbench.checking.cases.choosing import Cases
from maskbench.checking.check import further_cases
from maskbench.checking.ruling.sources import open_sources
from maskbench.contract import Args, OutOfRange
from maskbench.drawing.recipes import ALL_STYLES, Recipe
from maskbench.effort import effort_of
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.policy import SOLUTION
from maskbench.entrants.variants import variants
from maskbench.loading.problem_files import load_problem
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.outcome import Outcome
from maskbench.solving import solver_for
from maskbench.worker.runners.forks import in_fork

OTHER_INPUTS = 4000
OTHER_SECONDS = 1.0  # for each variant, of those inputs
MOST_CALL_SECONDS = 0.25  # a case on which the variant itself takes longer is left out
HANG_SECONDS, SLOW_SECONDS = 2, 60  # the second tells a fault that only makes it slower
SWAPS: dict[type, tuple[type, ...]] = {
    **{
        ast.Add: (ast.Sub,),
        ast.Sub: (ast.Add,),
        ast.Mult: (ast.Add,),
        ast.FloorDiv: (ast.Mod,),
        ast.Mod: (ast.FloorDiv,),
    },
    **{ast.LShift: (ast.RShift,), ast.RShift: (ast.LShift,), ast.BitAnd: (ast.BitOr,), ast.BitXor: (ast.BitAnd,)},
    **{
        ast.BitOr: (ast.BitAnd,),
        ast.And: (ast.Or,),
        ast.Or: (ast.And,),
        ast.Eq: (ast.NotEq, ast.LtE),
        ast.NotEq: (ast.Eq,),
    },
    **{ast.Lt: (ast.LtE,), ast.LtE: (ast.Lt,), ast.Gt: (ast.GtE,), ast.GtE: (ast.Gt,)},
}


class Known(NamedTuple):
    args: Args
    answer: Any


class Hang(BaseException):
    pass


def changes_to(node: ast.AST) -> Iterator[ast.AST]:
    """Another operator, a bound that is off by one, a dropped condition, or a dropped line."""

    def changed(**fields: Any) -> ast.AST:
        vars(made := copy.copy(node)).update(fields)
        return made

    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (changed(op=other()) for other in SWAPS.get(type(node.op), ()))
    if isinstance(node, ast.Compare):
        for place, operator in enumerate(node.ops):
            others = SWAPS.get(type(operator), ())
            yield from (changed(ops=[*node.ops[:place], other(), *node.ops[place + 1 :]]) for other in others)
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + step) for step in (1, -1))
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "range":
        yield changed(args=[*node.args[:-1], ast.BinOp(node.args[-1], ast.Sub(), ast.Constant(1))])
    if isinstance(node, ast.BoolOp):
        yield from node.values
    if isinstance(node, ast.If):
        yield from (changed(test=ast.Constant(value)) for value in (True, False))
    is_a_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    if is_a_call or isinstance(node, ast.Assign | ast.AugAssign | ast.Break | ast.Continue):
        yield ast.Pass()


class Replacer(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> Any:
        return self.new if node is self.old else self.generic_visit(node)


def planted(source: str) -> Iterator[tuple[str, str]]:
    """Each fault in words, and the source with it."""
    for place, node in enumerate(ast.walk(ast.parse(source))):
        for number, _ in enumerate(changes_to(node)):
            tree = ast.parse(source)
            old = list(ast.walk(tree))[place]
            new = list(changes_to(old))[number]
            before, after = (ast.unparse(ast.fix_missing_locations(each)).partition("\n")[0] for each in (old, new))
            yield f"line {getattr(old, 'lineno', 0)}: {before} -> {after}", ast.unparse(Replacer(old, new).visit(tree))


def loaded(problem: LoadedProblem, source: str) -> Callable[..., Any]:
    assert problem.folder
    names: dict[str, Any] = {"__name__": "planted", "__package__": f"{package_of(problem.folder)}.variants"}
    exec(source, names)
    solve: Callable[..., Any] = names["solve"]
    return solve


def call(solve: Callable[..., Any], args: Args, seconds: float) -> Any:
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        return solve(*[[copy.copy(row) for row in each] if isinstance(each, list) else each for each in args])
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def first_failure(
    problem: LoadedProblem, source: str, cases: list[Known], seconds: float = HANG_SECONDS
) -> Args | None:
    """In a fork, since a fault may take all the memory."""

    def run() -> Outcome:
        case = cases[0]
        try:
            solve = loaded(problem, source)
            for case in cases:
                if call(solve, case.args, seconds) != case.answer:
                    return Outcome(answer=case.args)
        except (Exception, Hang):
            return Outcome(answer=case.args)
        return Outcome()

    outcome = in_fork(run)
    return outcome.answer if outcome.verdict == "ok" else cases[0].args


def quick_for(problem: LoadedProblem, variant: Entrant, cases: list[Known], seconds: float) -> list[Known]:
    """Those that the variant itself answers quickly, until these seconds are used up."""
    solve, kept, end = loaded(problem, variant.source), [], time.process_time() + seconds
    for case in cases:
        try:
            assert call(solve, case.args, MOST_CALL_SECONDS) == case.answer
            kept.append(case)
        except (Hang, OutOfRange):
            continue
        if time.process_time() > end:
            break
    return kept


def cases_of(problem: LoadedProblem) -> tuple[list[Known], list[Known], list[Known]]:
    """The judge's listed cases, its further ones, and other inputs of those sizes and a few more."""
    assert problem.draw_allowed
    solve, listed = solver_for(problem), Cases(problem)
    with open_sources(problem, 60) as sources:
        further = further_cases(sources, listed).between(0, effort_of("usual").further_cases[-1])
    judged = [case.args for case in listed.for_policy(SOLUTION)]
    sizes = range(1, min(problem.first_workload.ranked_size, problem.judge.quick_sizes[-1] + 4) + 1)
    styles = (*ALL_STYLES, *ALL_STYLES[:1] * 6)
    seeds = range(10**6, 10**6 + OTHER_INPUTS)
    recipes = [Recipe(sizes[seed % len(sizes)], seed, styles[seed // len(sizes) % len(styles)]) for seed in seeds]
    others = [each.args for each in problem.draw_allowed(recipes).drawn if each]
    others += [args for args in (*problem.small_inputs(), *problem.larger_inputs()) if problem.judge.allows(*args)]
    seen = {repr(args) for args in (*judged, *(case.args for case in further))}
    others = list({repr(args): args for args in others if repr(args) not in seen}.values())
    random.Random(0).shuffle(others)
    return (
        [Known(args, solve(*args)) for args in judged],
        [Known(case.args, case.expected) for case in further],
        [Known(args, solve(*args)) for args in others],
    )


def measure(problem: LoadedProblem) -> None:
    listed, further, others = cases_of(problem)
    counts: Counter[str] = Counter()
    for variant in (each for each in variants(problem) if each.in_python):
        ours, more = quick_for(problem, variant, listed, 60), quick_for(problem, variant, further, 60)
        theirs = quick_for(problem, variant, others, OTHER_SECONDS)
        for fault, source in planted(variant.source):
            if first_failure(problem, source, ours):
                counts["listed"] += 1
            elif not (theirs and (args := first_failure(problem, source, theirs))):
                counts["no change seen"] += 1
            elif more and first_failure(problem, source, more):
                counts["further"] += 1
            elif not first_failure(problem, source, theirs, SLOW_SECONDS):
                counts["no change seen"] += 1
            else:
                counts["survived"] += 1
                print(f"  survived: {variant.name}, {fault}, wrong at {str(args)[:150]}", flush=True)
    caught, changing = counts["listed"] + counts["further"], counts.total() - counts["no change seen"]
    print(f"{problem.name}: {caught} of {changing} caught, {caught / changing:.1%}. {dict(counts)}", flush=True)


def on_hang(number: int, frame: object) -> None:
    raise Hang


if __name__ == "__main__":
    signal.signal(signal.SIGVTALRM, on_hang)
    resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
    for name in sys.argv[1:] or problem_names():
        measure(load_problem(name))
