"""Who wins, over everything up to the judge's largest game."""

from maskbench.contract import AnswerMap

from .table import direct


def answer_map() -> AnswerMap:
    rows = ["".join("1" if wins else "0" for wins in direct(n)) for n in range(1, 21)]
    return AnswerMap(
        "desired_total",
        "max_choosable",
        "first player wins",
        "second player wins",
        rows,
        title="Who wins",
        blank="The blank part cannot be reached.",
    )
