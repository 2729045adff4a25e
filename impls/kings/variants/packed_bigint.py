"""Pack each state's polynomial in k into one Python integer.

One addition then serves every k, and a shift adds a row's kings.

Technique: packed polynomial
Backend: python
Time: O(2.62^n + n^3 k 2^n)
Memory: O(2^n + n^2 k 1.62^n)
Comfortable size: 15
"""

from maskbench.contract.resources import require_memory

from ..rules import compatible_rows, graph_bytes, row_states, settled


def solve(n: int, k: int) -> int:
    if (answer := settled(n, k)) is not None:
        return answer
    require_memory(graph_bytes(n, 40))
    width: int = (5 ** (((n + 1) // 2) ** 2)).bit_length()  # a 2 x 2 square is empty or holds one king: 5 ways
    wanted = (1 << width * (k + 1)) - 1
    states = row_states(n, width * (k + 1) // 3)
    graph = compatible_rows(states)
    ways = [1] + [0] * (len(states) - 1)
    for _ in range(n):
        ways = [
            sum([ways[i] for i in above]) << width * state.bit_count() & wanted
            for state, above in zip(states, graph, strict=True)
        ]
    return sum(ways) >> width * k
