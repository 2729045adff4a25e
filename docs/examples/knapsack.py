"""Choose items, by index, whose weights add up to as much as the limit allows."""

from itertools import combinations

SIZES = (4, 8, 16)
EXAMPLES = [(([5, 3, 4], 8), [0, 1])]


def reference(weights: list[int], limit: int) -> list[int]:
    choices = (c for count in range(len(weights) + 1) for c in combinations(range(len(weights)), count))
    fitting = (c for c in choices if sum(weights[i] for i in c) <= limit)
    return list(max(fitting, key=lambda c: sum(weights[i] for i in c)))


def generate(size, rng):
    return [rng.randint(1, 50) for _ in range(size)], rng.randint(0, 15 * size)


def accepts(args, got, expected):
    weights, _ = args
    are_items = len(set(got)) == len(got) and set(got) <= set(range(len(weights)))
    return are_items and sum(weights[i] for i in got) == sum(weights[i] for i in expected)


def as_stdin(weights, limit):
    return f"{len(weights)} {limit}\n{' '.join(map(str, weights))}\n"
