"""How few edits turn one word into the other? This is LeetCode 72."""

SIZES = (4, 12, 40)


def _in_a_band(first, second, width):
    row = list(range(len(second) + 1))
    for down, letter in enumerate(first, 1):
        above, row = row, [down]
        for across, other in enumerate(second, 1):
            cost = min(above[across] + 1, row[-1] + 1, above[across - 1] + (letter != other))
            row.append(cost if abs(down - across) <= width else len(first) + len(second))
    return row[-1]


def reference(first: str, second: str) -> int:
    return _in_a_band(first, second, len(first) + len(second))


def generate(size, rng):
    return tuple("".join(rng.choice("abcd") for _ in range(size)) for _ in range(2))


def wrong_band_of_6(first, second):
    return _in_a_band(first, second, 6)


def wrong_band_of_8(first, second):
    return _in_a_band(first, second, 8)


def wrong_small_infinity(first, second):
    return min(reference(first, second), 29)
