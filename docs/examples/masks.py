from functools import cache


def solve(left, right):
    @cache
    def least(used):
        row = used.bit_count()
        free = (column for column in range(len(right)) if not used >> column & 1)
        return min(((left[row] ^ right[column]) + least(used | 1 << column) for column in free), default=0)

    return least(0)
