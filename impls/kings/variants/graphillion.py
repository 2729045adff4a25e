"""Count the independent sets of the king's graph with Graphillion's decision diagrams.

A general library, by Takeru Inoue and others, that knows nothing about boards: the outside peer.

Technique: decision diagram
Backend: python
Time: O(n^4 1.62^n + n^2 k 1.62^n)
Memory: O(n^2 k 1.62^n)
Comfortable size: 12
Requires: graphillion
"""

from graphillion import GraphSet, VertexSetSet

from maskbench.contract.resources import require_memory

from ..rules import settled


def solve(n: int, k: int) -> int:
    if (answer := settled(n, k)) is not None:
        return answer
    require_memory(60 * n * n * (k + 10) * 1.62**n)
    steps = ((0, 1), (1, -1), (1, 0), (1, 1))
    edges = [
        (row * n + column, (row + down) * n + column + right)
        for row in range(n)
        for column in range(n)
        for down, right in steps
        if row + down < n and 0 <= column + right < n
    ]
    # The library wants a graph before any vertex set, and a graph needs an edge: this path has one even at n = 1.
    GraphSet.set_universe([(cell, cell + 1) for cell in range(n * n)], traversal="as-is")
    VertexSetSet.set_universe(list(range(n * n + 1)))
    return int(VertexSetSet.independent_sets(edges).excluding(n * n).graph_size(k).len())
