def solve(left, right):
    total = 0
    for a in left:
        nearest = min(right, key=a.__xor__)
        right.remove(nearest)
        total += a ^ nearest
    return total
