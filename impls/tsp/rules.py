"""The guards that the variants start with."""

from itertools import pairwise
from typing import Any

from maskbench.contract.resources import OutOfRange

MOST_CITIES = 63
_MOST_CITIES_IN_A_TABLE = 29  # which takes about 5 GiB
_WORK_FOR_A_SET = 10  # the search then costs about half of what the full layers do
_WORK_FOR_A_CITY_CUBED = 20_000  # about what CP-SAT takes on a tour that is hard for its size


def require_few_cities(costs: Any) -> None:
    if len(costs) > MOST_CITIES:
        raise OutOfRange(f"this solver takes at most {MOST_CITIES} cities")


def length_bound(costs: list[list[int]]) -> int:
    """Return a bound on the length of any path or tour, in either sign. Refuse unless three times it fits a word."""
    bound = sum(max(map(abs, row[:city] + row[city + 1 :]), default=0) for city, row in enumerate(costs))
    if bound >= 2**61:
        raise OutOfRange("the length of a tour may not fit in 64 bits")
    return bound


def length_of(tour: list[int], costs: list[list[int]]) -> int:
    return sum(costs[a][b] for a, b in pairwise(tour))


def work_for_cuts(cities: int) -> float:
    """Return how long a search by cuts is worth trying, in entries of its tableau, before some other way."""
    if cities <= _MOST_CITIES_IN_A_TABLE:
        return _WORK_FOR_A_SET * 2.0**cities
    return _WORK_FOR_A_CITY_CUBED * cities**3
