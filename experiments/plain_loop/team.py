"""How few people have every skill that any of them has? This is LeetCode 1125."""

from functools import reduce
from itertools import combinations
from operator import or_

SIZES = (5, 12, 24)


def reference(people: list[int]) -> int:
    wanted, reached, count = reduce(or_, people), {0}, 0
    while wanted not in reached:
        reached, count = {skills | person for skills in reached for person in people}, count + 1
    return count


def generate(size, rng):
    return ([sum(1 << skill for skill in rng.sample(range(11), rng.randint(1, 3))) for _ in range(size)],)


def _greedy(people, team):
    while (skills := reduce(or_, team, 0)) != reduce(or_, people):
        team = [*team, max(people, key=lambda person: (person | skills).bit_count())]
    return len(team)


def wrong_greedy(people):
    return _greedy(people, [])


def wrong_from_each_person(people):
    return min(_greedy(people, [person]) for person in people)


def wrong_from_each_pair(people):
    return min([wrong_from_each_person(people), *(_greedy(people, [*pair]) for pair in combinations(people, 2))])
