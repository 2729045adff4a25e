"""What the variants start with."""

from maskbench.contract.resources import OutOfRange

MOST_ROWS = 63


def require_few_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise OutOfRange(f"this solver takes at most {MOST_ROWS} rows")


def row_masks(matrix: list[list[int]]) -> list[int]:
    """Return, for each row, the mask of the columns that it may take."""
    require_few_rows(len(matrix))
    return [sum(cell << column for column, cell in enumerate(row)) for row in matrix]
