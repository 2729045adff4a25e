"""The guards that the variants start with."""

from typing import Any

from maskbench.contract.resources import OutOfRange

MOST_CITIES = 63


def require_few_cities(costs: Any) -> None:
    if len(costs) > MOST_CITIES:
        raise OutOfRange(f"this solver takes at most {MOST_CITIES} cities")


def length_bound(costs: list[list[int]]) -> int:
    """No path or tour is longer than this, or shorter than its negative. It is refused unless thrice it fits a word."""
    bound = sum(max(map(abs, row[:city] + row[city + 1 :]), default=0) for city, row in enumerate(costs))
    if bound >= 2**61:
        raise OutOfRange("the length of a tour may not fit in 64 bits")
    return bound
