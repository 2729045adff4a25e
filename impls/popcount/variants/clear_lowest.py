"""Clear the lowest set bit with x & (x - 1) until none is left.

One step for each set bit, so it gains most on sparse words.

Technique: clear lowest bit
Backend: python
Time: O(set bits)
Memory: O(1)
Comfortable size: 100000
"""


def solve(words: list[int]) -> int:
    count = 0
    for word in words:
        while word:
            word &= word - 1
            count += 1
    return count
