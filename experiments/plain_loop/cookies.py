"""Share the bags among the children so that the most that one gets is least. This is LeetCode 2305."""

SIZES = (4, 6, 8)


def _search(bags, children, width=None):
    states = [(0,) * children]
    for bag in sorted(bags, reverse=True):
        grown = {tuple(sorted((*old[:at], old[at] + bag, *old[at + 1 :]))) for old in states for at in range(children)}
        states = sorted(grown, key=lambda each: each[::-1])[:width]
    return states[0][-1]


def reference(bags: list[int], children: int) -> int:
    return _search(bags, children)


def generate(size, rng):
    return [rng.randint(1, 100_000) for _ in range(size)], rng.randint(2, 4)


def wrong_fullest_share(bags, children):
    """Bisects on the most, and gives each child the fullest share within it, as in LeetCode-Feedback's report 12788."""

    def fits(most):
        left = list(bags)
        for _ in range(children):
            shares = [(0, 0)]
            for at, bag in enumerate(left):
                shares += [(total + bag, mask | 1 << at) for total, mask in shares if total + bag <= most]
            mask = max(shares)[1]
            left = [bag for at, bag in enumerate(left) if not mask >> at & 1]
        return not left

    low, high = 1, sum(bags)
    while low < high:
        low, high = (low, middle) if fits(middle := (low + high) // 2) else (middle + 1, high)
    return low


def wrong_beam_of_8(bags, children):
    return _search(bags, children, 8)


def wrong_beam_of_14(bags, children):
    return _search(bags, children, 14)
