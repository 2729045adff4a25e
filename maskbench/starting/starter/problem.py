"""Choose items, no two of them neighbours, so that their sum is greatest."""

from random import Random

SIZES = (4, 8, 12, 16)  # the race climbs these; the last is the judge's limit, and is ranked
EXAMPLES = [(([2, 7, 9, 3, 1],), 12)]  # optional: pairs of the arguments and the answer


def reference(items: list[int]) -> int:
    """Slow, and plainly right. Its annotations give the problem's types."""
    choices = (mask for mask in range(1 << len(items)) if not mask & mask << 1)
    return max(sum(item for index, item in enumerate(items) if mask >> index & 1) for mask in choices)


def generate(size: int, rng: Random) -> tuple[list[int]]:
    """Return the arguments for one call, at any size from 1 to the last of SIZES."""
    return ([rng.randint(-100, 100) for _ in range(size)],)


def as_stdin(items: list[int]) -> str:
    """Optional: what a whole program reads."""
    return f"{len(items)}\n{' '.join(map(str, items))}\n"
