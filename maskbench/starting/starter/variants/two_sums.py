"""Keep the best sum up to this item, and the best up to the one before.

No choice further back can matter, so one pass is enough.

Technique: two sums
Backend: python
Time: O(n)
Memory: O(1)
Comfortable size: 1000000
"""


def solve(items: list[int]) -> int:
    before = best = 0
    for item in items:
        before, best = best, max(best, before + item)
    return best
