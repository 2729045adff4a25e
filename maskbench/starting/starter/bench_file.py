"""Count the words in a text."""

from collections import Counter
from random import Random


def with_counter(text: str) -> dict[str, int]:
    return Counter(text.split())


def with_count(text: str) -> dict[str, int]:
    words = text.split()
    return {word: words.count(word) for word in set(words)}


# Import your own in place of these. They must all do the same job. For `maskbench gate`, one is enough.
FUNCTIONS = [with_counter, with_count]
SIZES = (100, 10_000)  # the last is ranked


def generate(size: int, rng: Random) -> tuple[str]:
    """Return the arguments for one call, at any size from 1 to the last of SIZES."""
    return (" ".join(f"word{rng.randrange(50)}" for _ in range(size)),)
