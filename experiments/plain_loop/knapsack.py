"""What is the most value that fits in the sack?"""

SIZES = (5, 15, 30)


def _table(weights, values, room):
    best = [0] * (room + 1)
    for weight, value in zip(weights, values, strict=True):
        best[weight:] = [max(without, rest + value) for without, rest in zip(best[weight:], best, strict=False)]
    return best[room]


def reference(weights: list[int], values: list[int], room: int) -> int:
    return _table(weights, values, room)


def generate(size, rng):
    weights = [rng.randint(1, 30) for _ in range(size)]
    return weights, [rng.randint(1, 1000) for _ in range(size)], rng.randint(1, sum(weights))


def _by_ratio(weights, values):
    return sorted(zip(weights, values, strict=True), key=lambda item: -item[1] / item[0])


def wrong_greedy_start(weights, values, room):
    """Takes the best items for sure, until little room is left."""
    items, taken = _by_ratio(weights, values), 0
    while items and room - items[0][0] > 60:
        weight, value = items.pop(0)
        room, taken = room - weight, taken + value
    return taken + _table([weight for weight, _ in items], [value for _, value in items], room)


def wrong_small_table(weights, values, room):
    return _table(weights, values, min(room, 559))


def wrong_drops_the_worst(weights, values, room):
    items = _by_ratio(weights, values)[:29]
    return _table([weight for weight, _ in items], [value for _, value in items], room)
