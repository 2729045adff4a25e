"""All that a problem's folder may use of maskbench."""

from maskbench.contract.problem import (
    AnswerMap,
    Args,
    Claim,
    Growth,
    Judge,
    Parameter,
    Piece,
    Problem,
    Table,
    Workload,
    WrongPiece,
)

__all__ = [
    "AnswerMap",
    "Args",
    "Claim",
    "Growth",
    "Judge",
    "Parameter",
    "Piece",
    "Problem",
    "Table",
    "Workload",
    "WrongPiece",
]
