"""A shortest route, or the keys that cannot be reached."""

from collections.abc import Iterator
from itertools import groupby

from maskbench.contract.resources import require_memory

MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

State = tuple[int, int, frozenset[str]]  # row, column, and the keys held


def _step(grid: list[str], state: State, move: str) -> State | None:
    row, column, held = state[0] + MOVES[move][0], state[1] + MOVES[move][1], state[2]
    cell = grid[row][column] if 0 <= row < len(grid) and 0 <= column < len(grid[0]) else "#"
    if cell == "#" or (cell.isupper() and cell.lower() not in held):
        return None
    return row, column, held | {cell} if cell.islower() else held


def _search(grid: list[str], start: State, keys: int) -> tuple[State, list[str]]:
    """The nearest state that holds as many keys as can be had, and the moves to it."""
    came_from: dict[State, tuple[State, str] | None] = {start: None}
    queue, best = [start], start
    for count, state in enumerate(queue):
        best = state if len(state[2]) > len(best[2]) else best
        if len(best[2]) == keys:
            break
        if count % 1_000_000 == 999_999:
            require_memory(500_000_000)  # the next million states
        for move in MOVES:
            if (after := _step(grid, state, move)) and after not in came_from:
                came_from[after] = state, move
                queue.append(after)
    moves, state = [], best
    while link := came_from[state]:
        state = link[0]
        moves.append(link[1])
    return best, moves[::-1]


def explain(grid: list[str]) -> Iterator[str]:
    keys = set(filter(str.islower, "".join(grid)))
    state = (*divmod("".join(grid).index("@"), len(grid[0])), frozenset[str]())
    end, moves = _search(grid, state, len(keys))
    if missing := sorted(keys - end[2]):
        yield f"These keys cannot be reached: {', '.join(missing)}."
        return
    lines, leg = [], []
    for move in moves:  # walking the route checks it
        after = _step(grid, state, move)
        assert after
        leg.append(move)
        for key in after[2] - state[2]:
            runs = ", ".join(f"{way} {len(list(run))}" for way, run in groupby(leg))
            lines.append(f"To key {key}: {runs}")
            leg = []
        state = after
    assert state[2] == keys
    yield from lines or ["There is no key to collect."]
