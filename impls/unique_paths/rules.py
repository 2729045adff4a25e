"""The guard that the recursive variants start with."""

import sys

from maskbench.contract.resources import OutOfRange

_FRAMES_IN_USE = 200  # left for whoever calls


def require_stack_for(grid: list[list[int]]) -> None:
    if len(grid) + len(grid[0]) + _FRAMES_IN_USE > sys.getrecursionlimit():
        raise OutOfRange("a path through this grid is longer than Python's recursion limit allows")
