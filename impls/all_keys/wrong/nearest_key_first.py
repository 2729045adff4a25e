"""Always walk to the nearest new key. It finds a route whenever there is one, but not always the shortest.

Verdict: wrong
"""


def solve(grid: list[str]) -> int:
    cells = {(row, column): cell for row, line in enumerate(grid) for column, cell in enumerate(line)}
    missing = {cell for cell in cells.values() if cell.islower()}
    start = next(place for place, cell in cells.items() if cell == "@")
    queue, visited = [(start, 0)], {start}
    while queue:
        (row, column), moves = queue.pop(0)
        if cells[row, column] in missing:
            missing.remove(cells[row, column])
            queue, visited = [], {(row, column)}
        if not missing:
            return moves
        for to in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if cells.get(to, "#") != "#" and to not in visited and cells[to].swapcase() not in missing:
                visited.add(to)
                queue.append((to, moves + 1))
    return -1
