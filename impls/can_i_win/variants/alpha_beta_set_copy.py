"""Minimax with alpha-beta pruning, copying the set of unused numbers at every move.

With no memo, a position is searched again for every order of moves that reaches it.

Technique: alpha-beta
Backend: python
Time: O(n!)
Memory: O(n^2)
Comfortable size: 12
"""

from ..rules import settled


def _score(first_to_move: bool, unused: set[int], goal: int, total: int, alpha: int, beta: int) -> int:
    """+1 if the first player wins, -1 if the second does."""
    if total >= goal:
        return -1 if first_to_move else 1
    for number in sorted(unused, reverse=True):
        score = _score(not first_to_move, unused - {number}, goal, total + number, alpha, beta)
        if first_to_move:
            alpha = max(alpha, score)
        else:
            beta = min(beta, score)
        if alpha >= beta:
            break
    return alpha if first_to_move else beta


def solve(max_choosable: int, desired_total: int) -> bool:
    if (answer := settled(max_choosable, desired_total)) is not None:
        return answer
    return _score(True, set(range(1, max_choosable + 1)), desired_total, 0, -1, 1) > 0
