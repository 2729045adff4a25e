"""The winning first moves, and a line of best play."""

from collections.abc import Iterator

from maskbench.contract.resources import OutOfRange

from ._kernel import first_player_wins
from .rules import settled

MOST_NUMBERS = 63


def winning_moves(numbers: list[int], goal: int) -> Iterator[int]:
    """Largest first."""
    for move in reversed(numbers):
        if move >= goal or not first_player_wins([x for x in numbers if x != move], [goal - move])[0]:
            yield move


def explain(max_choosable: int, desired_total: int) -> Iterator[str]:
    if desired_total == 0:
        yield "A total of 0 counts as a win for the first player, before any move."
        return
    if settled(max_choosable, desired_total) is False:
        yield f"All the numbers together fall short of {desired_total}, so nobody can win."
        return
    if max_choosable > MOST_NUMBERS:
        raise OutOfRange(f"--explain searches at most {MOST_NUMBERS} numbers")
    numbers = list(range(1, max_choosable + 1))
    first_moves = sorted(winning_moves(numbers, desired_total))
    yield "Winning first moves: " + (", ".join(map(str, first_moves)) or "none")
    yield "Best play (the winner takes the largest winning number, the loser the smallest number):"
    total, player, winning = 0, "first", bool(first_moves)
    while total < desired_total:
        move = next(winning_moves(numbers, desired_total - total)) if winning else numbers[0]
        numbers.remove(move)
        total += move
        yield f"  {player} player takes {move}, total {total}" + (", and wins" if total >= desired_total else "")
        player, winning = "second" if player == "first" else "first", not winning
