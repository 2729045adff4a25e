"""Print the exact count, where the judge wants it modulo 10^9 + 7. It is right up to 12 rows.

Verdict: wrong
"""

n = int(input())
matrix = [input().split() for _ in range(n)]
ways = [1] + [0] * ((1 << n) - 1)
for taken in range(1, 1 << n):
    row = matrix[taken.bit_count() - 1]
    ways[taken] = sum(ways[taken ^ 1 << column] for column in range(n) if taken >> column & 1 and row[column] == "1")
print(ways[-1])
