"""Let 0 mean "not yet computed". It also means "no way to finish", so dead ends are searched again and again.

Verdict: timeout
"""


def solve(matrix: list[list[int]]) -> int:
    memo = [0] * ((1 << len(matrix)) - 1) + [1]

    def ways(taken: int) -> int:
        if not memo[taken]:
            free = (column for column, cell in enumerate(matrix[taken.bit_count()]) if cell and not taken >> column & 1)
            memo[taken] = sum(ways(taken | 1 << column) for column in free)
        return memo[taken]

    return ways(0)
