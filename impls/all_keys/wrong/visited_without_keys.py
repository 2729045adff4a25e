"""Mark cells as visited, whatever keys were held. A walk can then never come back with a new key.

Verdict: wrong
"""


def solve(grid: list[str]) -> int:
    cells = {(row, column): cell for row, line in enumerate(grid) for column, cell in enumerate(line)}
    every_key = {cell for cell in cells.values() if cell.islower()}
    start = next(place for place, cell in cells.items() if cell == "@")
    queue, visited = [(start, set[str](), 0)], {start}
    for (row, column), held, moves in queue:
        if held == every_key:
            return moves
        for to in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            cell = cells.get(to, "#")
            if cell != "#" and to not in visited and (not cell.isupper() or cell.lower() in held):
                visited.add(to)
                queue.append((to, held | {cell} & every_key, moves + 1))
    return -1
