"""Look up each byte in a table of 256 counts.

Eight steps for each word. The table is a constant, built at import.

Technique: lookup table
Backend: python
Time: O(8 n)
Memory: O(1)
Comfortable size: 1000000
"""

from maskbench.contract.masks import has_bit

BITS_IN_BYTE = tuple(sum(has_bit(byte, index) for index in range(8)) for byte in range(256))


def solve(words: list[int]) -> int:
    count = 0
    for word in words:
        for byte in word.to_bytes(8):
            count += BITS_IN_BYTE[byte]
    return count
