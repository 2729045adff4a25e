"""Families of tours. Each function takes a number of cities and a random generator, and returns the costs."""

import math
from collections.abc import Callable, Sequence
from random import Random

Costs = list[list[int]]
SIZES = (12, 17, 22, 28, 40, 63, 100)
NO_ROAD = 10**9


def _table(cities: int, cost: Callable[[int, int], float]) -> Costs:
    return [[0 if a == b else round(cost(a, b)) for b in range(cities)] for a in range(cities)]


def _two_way(costs: Costs) -> Costs:
    return _table(len(costs), lambda a, b: costs[min(a, b)][max(a, b)])


def _distances(points: Sequence[Sequence[float]]) -> Costs:
    return _table(len(points), lambda a, b: math.dist(points[a], points[b]))


def _points(count: int, rng: Random, side: int = 1000) -> list[tuple[int, int]]:
    return [(rng.randrange(side), rng.randrange(side)) for _ in range(count)]


def random_costs(cities: int, rng: Random) -> Costs:
    return _table(cities, lambda a, b: rng.randint(1, 999))


def random_two_way(cities: int, rng: Random) -> Costs:
    return _two_way(random_costs(cities, rng))


def huge_costs(cities: int, rng: Random) -> Costs:
    return _table(cities, lambda a, b: rng.randrange(2**50))


def plane(cities: int, rng: Random) -> Costs:
    return _distances(_points(cities, rng))


def plane_with_tolls(cities: int, rng: Random) -> Costs:
    costs = plane(cities, rng)
    return _table(cities, lambda a, b: costs[a][b] + rng.randrange(20))


def hills(cities: int, rng: Random) -> Costs:
    costs, heights = plane(cities, rng), [rng.randrange(300) for _ in range(cities)]
    return _table(cities, lambda a, b: costs[a][b] + 2 * max(0, heights[b] - heights[a]))


def towns(cities: int, rng: Random) -> Costs:
    centres = _points(5, rng, 10_000)
    return _distances([[rng.gauss(each, 100) for each in rng.choice(centres)] for _ in range(cities)])


def shared_addresses(cities: int, rng: Random) -> Costs:
    return _distances(rng.choices(_points(cities // 3, rng), k=cities))


def lattice(cities: int, rng: Random) -> Costs:
    return _distances([[100 * each for each in divmod(city, math.isqrt(cities))] for city in range(cities)])


def street_blocks(cities: int, rng: Random) -> Costs:
    points = _points(cities, rng, 12)
    return _table(cities, lambda a, b: sum(abs(x - y) for x, y in zip(points[a], points[b], strict=True)))


def few_kinds(cities: int, rng: Random) -> Costs:
    kinds, between = rng.choices(range(5), k=cities), random_costs(5, rng)
    return _table(cities, lambda a, b: 1 + between[kinds[a]][kinds[b]])


def level_clusters(cities: int, rng: Random) -> Costs:
    return _table(cities, lambda a, b: 1 + 100 * (a % 3 != b % 3))


def line_dearer_one_way(cities: int, rng: Random) -> Costs:
    places = [rng.randrange(1000) for _ in range(cities)]
    return _table(cities, lambda a, b: max(3 * (places[b] - places[a]), places[a] - places[b]))


def tree(cities: int, rng: Random) -> Costs:
    costs = _table(cities, lambda a, b: 0)
    for city in range(1, cities):
        parent, length = rng.randrange(city), rng.randint(1, 99)
        for other in range(city):
            costs[city][other] = costs[other][city] = costs[parent][other] + length
    return costs


def ones_and_twos(cities: int, rng: Random) -> Costs:
    return _two_way(_table(cities, lambda a, b: 1 if rng.random() < 3 / cities else 2))


def few_roads(cities: int, rng: Random) -> Costs:
    return _table(cities, lambda a, b: rng.randint(1, 999) if rng.random() < 4 / cities else NO_ROAD)


def open_path(cities: int, rng: Random) -> Costs:
    costs = plane(cities, rng)
    return _table(cities, lambda a, b: costs[a][b] if b else 0)


def products(cities: int, rng: Random) -> Costs:
    leaving, entering = ([rng.randint(1, 99) for _ in range(cities)] for _ in range(2))
    return _table(cities, lambda a, b: leaving[a] * entering[b])


def crane(cities: int, rng: Random) -> Costs:
    starts = _points(cities, rng)
    ends = [[each + rng.randint(-150, 150) for each in start] for start in starts]
    return _table(cities, lambda a, b: math.dist(ends[a], starts[b]))


def shuffled(costs: Costs, rng: Random) -> tuple[Costs]:
    order = rng.sample(range(len(costs)), len(costs))
    return ([[costs[a][b] for b in order] for a in order],)


FAMILIES = (
    *(random_costs, random_two_way, huge_costs, plane, plane_with_tolls, hills, towns, shared_addresses, lattice),
    *(street_blocks, few_kinds, level_clusters, line_dearer_one_way, tree, ones_and_twos, few_roads, open_path),
    *(products, crane),
)
