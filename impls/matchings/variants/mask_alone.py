"""Bottom-up in one list, indexed by the mask of taken columns.

The count of taken columns is the row, so the table needs no second index.

Technique: dense table
Backend: python
Time: O(n 2^n)
Memory: O(2^n)
Comfortable size: 19
"""

from maskbench.contract.resources import require_memory

from ..rules import row_masks


def solve(matrix: list[list[int]]) -> int:
    allowed = row_masks(matrix)
    require_memory(48 << len(matrix))
    ways = [0] * (1 << len(matrix))  # by mask of the columns that the first rows take
    ways[0] = 1
    for taken in range(1, len(ways)):
        total, choices = 0, taken & allowed[taken.bit_count() - 1]
        while choices:
            total += ways[taken ^ choices & -choices]
            choices &= choices - 1
        ways[taken] = total
    return ways[-1]
