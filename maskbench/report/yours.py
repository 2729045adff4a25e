"""Where each of the user's own entrants stands, and why."""

from collections.abc import Iterator

from maskbench.analysis.ranking import Standing, compare, growth, standings, times_at
from maskbench.report.document import Row, Table
from maskbench.report.rankings import ratio_and_time, shortfall_text, time_text
from maskbench.results import ProblemResult

_WORTH_A_REWRITE = 2  # times as fast


def yours_tables(problem: ProblemResult, limit: float) -> Iterator[Table]:
    for workload in problem.workloads:
        field = standings(problem, workload)
        ranked = [each for each in field if each.ranked]
        rows, times = [], times_at(field, field[0].ranked_size) if field else {}
        for each in (each for each in field if not each.entrant.own):
            ratio, time = ratio_and_time(each, field[0], times, limit)
            if each.ranked and len(ranked) == 1:
                place = f"The only one ranked: {time}."
            elif each.ranked:
                place = f"Place {ranked.index(each) + 1} of the {len(ranked)} ranked: {time}."
                if each is not ranked[0]:
                    doubt = (compared := compare(each, ranked[0])) and compared[1].doubt
                    place += (
                        f" Against {ranked[0].entrant.name}, the fastest, it is {ratio}{f': {doubt}' * bool(doubt)}."
                    )
            elif each.withheld:
                place = f"Not ranked: {each.withheld.message}."
            else:
                place = f"Not ranked: {shortfall_text(each, limit) or time_text(each, limit)}."
            rows.append(Row([each.entrant.name, place, "\n".join(_reasons(problem, each, ranked)) or "-"], marked=True))
        caption = problem.caption(workload, field[0].ranked_size) if field else ""
        yield Table(caption, ("name", "where it stands", "why"), rows, prose=True)


def _reasons(problem: ProblemResult, yours: Standing, ranked: list[Standing]) -> Iterator[str]:
    check = yours.entrant.check
    if check.is_fault:
        yield f"The check says {check.verdict} {check.failure_text()}".strip() + "."
    yield from (each.message for each in check.diagnosis)
    if yours.stop and yours.stop.fault and yours.stop.status != check.verdict:
        yield f"In the race: {yours.stop.status}{problem.at(yours.stop.size)}."
    has_growth = any(each.code == "growth" for each in check.diagnosis)
    if not has_growth and (fit := growth(problem, yours)) and fit.is_known:
        yield f"Its time grows {fit.describe(problem.size_name)}."
    ours = [(each, *found) for each in reversed(ranked) if each.entrant.own and (found := compare(each, yours))]

    def at(size: int) -> str:
        return f"At {problem.size_name} = {size:,}"

    for each, size, ratio in ours:
        if 1 / _WORTH_A_REWRITE < ratio.value < _WORTH_A_REWRITE:
            method = f"{each.entrant.technique}, in {each.entrant.backend}"
            yield f"{at(size)}, it is within a factor of {_WORTH_A_REWRITE} of {each.entrant.name} ({method})."
            break
    ahead = [(each, size, ratio) for each, size, ratio in ours if ratio.value <= 1 / _WORTH_A_REWRITE]
    for each, size, ratio in ahead[:1]:
        yield f"{at(size)}, the next step up is {each.entrant.name}, {ratio.as_found()}. {each.entrant.summary}"
