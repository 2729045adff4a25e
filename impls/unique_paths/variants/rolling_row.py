"""Keep one row of counts and update it in place.

Python's integers grow as needed, so it is exact at any size.

Technique: rolling row
Backend: python
Time: O(n^2)
Memory: O(n)
Comfortable size: 2000
"""


def solve(grid: list[list[int]]) -> int:
    ways = [1] + [0] * (len(grid[0]) - 1)
    for row in grid:
        left = 0
        for column, blocked in enumerate(row):
            ways[column] = left = 0 if blocked else left + ways[column]
    return ways[-1]
