"""Test each of the 64 bits.

The work is the same whatever the word holds. The test is written out, since a call would cost more than it does.

Technique: test each bit
Backend: python
Time: O(64 n)
Memory: O(1)
Comfortable size: 100000
"""


def solve(words: list[int]) -> int:
    count = 0
    for word in words:
        for index in range(64):
            count += word >> index & 1
    return count
