"""How few coins make the amount, or -1 if none do? This is LeetCode 322."""

SIZES = (2, 5, 10)


def _by_levels(coins, amount, most=None):
    reached, seen, count = 1, 1, 0
    while reached and not reached >> amount & 1 and count != most:
        following = 0
        for coin in coins:
            following |= reached << coin
        reached = following & ~seen & (2 << amount) - 1
        seen, count = seen | reached, count + 1
    return count if reached >> amount & 1 else -1


def reference(coins: list[int], amount: int) -> int:
    return _by_levels(coins, amount)


def generate(size, rng):
    return rng.sample(range(1, 500), size), rng.randint(0, 10_000)


def wrong_small_infinity(coins, amount):
    return _by_levels(coins, amount, most=2000)


def wrong_largest_first(coins, amount):
    """Pays with the largest coin until a small table can finish."""
    taken = max(0, amount - 3000) // max(coins)
    rest = _by_levels(coins, amount - taken * max(coins))
    return rest + taken if rest >= 0 else -1


def wrong_table_one_short(coins, amount):
    return _by_levels(coins, amount) if amount < 10_000 else -1
