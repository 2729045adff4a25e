"""Ask Python's own int.bit_count.

The loop over the bits runs in C, and map keeps the loop over the words there too.

Technique: built-in count
Backend: python
Time: O(n)
Memory: O(1)
Comfortable size: 1000000
"""


def solve(words: list[int]) -> int:
    return sum(map(int.bit_count, words))
