"""Test 32 bits of each word, as for a C int.

Verdict: wrong
"""


def solve(words: list[int]) -> int:
    return sum(word >> bit & 1 for word in words for bit in range(32))
