"""One of the matchings, or some rows that have too few columns between them."""

from collections.abc import Iterator

from .workloads import Matrix


def _place(matrix: Matrix, row: int, row_of: dict[int, int], tried: set[int]) -> bool:
    """Find the row a column, moving other rows on if need be: Kuhn's augmenting path."""
    for column, allowed in enumerate(matrix[row]):
        if allowed and column not in tried:
            tried.add(column)
            if column not in row_of or _place(matrix, row_of[column], row_of, tried):
                row_of[column] = row
                return True
    return False


def explain(matrix: Matrix) -> Iterator[str]:
    row_of: dict[int, int] = {}  # by column
    for row in range(len(matrix)):
        if not _place(matrix, row, row_of, tried := set[int]()):
            rows = sorted([row, *(row_of[column] for column in tried)])
            columns = [column for column in range(len(matrix)) if any(matrix[each][column] for each in rows)]
            assert len(columns) < len(set(rows))
            yield f"Counting from 0, the rows {rows} have only the columns {columns} between them."
            return
    pairs = sorted((row, column) for column, row in row_of.items())
    assert [row for row, column in pairs if matrix[row][column]] == list(range(len(matrix)))
    yield "One matching, as row:column and counting from 0: " + " ".join(f"{row}:{column}" for row, column in pairs)
