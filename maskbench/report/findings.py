"""What a race comes to, in a few sentences. Each names the workload and the size that it is true of."""

from typing import NamedTuple

from maskbench.analysis.ranking import Standing, compare, ratio_of, seconds_beside, standings
from maskbench.results import ProblemResult, WorkloadResult
from maskbench.text.wording import duration

_MOST_NAMED = 3


class _Leaders(NamedTuple):
    workload: str
    ranked: list[Standing]  # fastest first
    plain: list[Standing]  # those of them in plain Python, or else the one that gets furthest


def findings(problem: ProblemResult) -> list[str]:
    """Return a sentence for each workload, and then say where those disagree."""
    leaders = [_leaders(problem, workload) for workload in problem.workloads]
    found = [_finding(problem, each) for each in leaders] or ["Nothing was ranked."]
    disputed = [
        what
        for what, fields in (
            ("the fastest", [each.ranked for each in leaders]),
            ("the fastest in plain Python", [each.plain for each in leaders]),
        )
        if not _has_one_leader([field for field in fields if field])
    ]
    return found + [
        f"The {'workloads' if problem.size_name else 'inputs'} disagree on {' and on '.join(disputed)}."
    ] * bool(disputed)


def _leaders(problem: ProblemResult, workload: WorkloadResult) -> _Leaders:
    field = standings(problem, workload)
    plain = [each for each in field if each.is_plain_python and each.finished and (each.ranked or each.timed_out)]
    return _Leaders(
        workload.name, [each for each in field if each.ranked], [each for each in plain if each.ranked] or plain[:1]
    )


def _has_one_leader(fields: list[list[Standing]]) -> bool:
    """Return whether anyone is first on every workload, or cannot be told from the first."""
    near_the_top = [
        {each.entrant.name for each in field if each is field[0] or _in_doubt(each, field[0])} for field in fields
    ]
    return not fields or bool(set.intersection(*near_the_top))


def _in_doubt(standing: Standing, other: Standing) -> bool:
    compared = compare(standing, other)
    return compared is not None and compared[1].doubt is not None


def _either_of(rivals: list[Standing]) -> str:
    names = [each.entrant.name for each in rivals]
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} others"]
    return " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _finding(problem: ProblemResult, leaders: _Leaders) -> str:
    where = f"On the {leaders.workload} workload" if len(problem.workloads) > 1 else ""
    where = where if problem.size_name else f"On {leaders.workload}"
    if not leaders.ranked:
        return f"{where}, nothing was ranked." if where else "Nothing was ranked."
    best, *others = leaders.ranked
    cells = {each.entrant.name: each.ranked for each in leaders.ranked if each.ranked}
    fastest = cells[best.entrant.name]

    def against_the_best(standing: Standing) -> str:
        return ratio_of(cells[standing.entrant.name], fastest).as_found()

    size, time = (
        f"{problem.size_name} = {best.ranked_size:,}",
        duration(seconds_beside(fastest, fastest, cells.values())),
    )
    text = where if not problem.size_name else f"{where}, at {size}" if where else f"At {size}"
    level = [each for each in others if _in_doubt(each, best)]
    is_in_doubt = bool(level)
    place = "has the lowest time" if is_in_doubt else "is fastest" if others else "is the only one ranked"
    text += f", {best.entrant.name} {place}: {time}."
    plain = next(iter(leaders.plain), None)
    if others and others[0] is not plain and (plain is None or plain is best or is_in_doubt):
        text += f" Next is {others[0].entrant.name}, {against_the_best(others[0])}."
    if level not in ([], others[:1]):
        text += f" This run cannot tell {best.entrant.name} from {_either_of(level)}."
    if plain is best:
        text += f" {best.entrant.name} is in plain Python." * bool(others)
    elif plain and plain.ranked:
        if rivals := [each for each in leaders.plain[1:] if _in_doubt(each, plain)]:
            text += f" In plain Python, {plain.entrant.name} has the lowest time, {against_the_best(plain)}."
            text += f" This run cannot tell it from {_either_of(rivals)}."
        else:
            text += f" The fastest in plain Python is {plain.entrant.name}, {against_the_best(plain)}."
    elif plain and (compared := compare(plain, best)):
        name, (smaller, ratio) = plain.entrant.name, compared
        text += " No plain Python gets that far in this run."
        text += f" {name} gets furthest, and at {smaller:,} is {ratio.as_found()}."
    return text
