"""Into how few sessions of one length can the tasks be packed? This is LeetCode 1986."""

from itertools import combinations

SIZES = (4, 8, 11)


def reference(tasks: list[int], length: int) -> int:
    states = {()}
    for task in sorted(tasks, reverse=True):
        grown = ((*old[:at], (*old, 0)[at] + task, *old[at + 1 :]) for old in states for at in range(len(old) + 1))
        states = {tuple(sorted(each)) for each in grown if max(each) <= length}
    return min(map(len, states))


def generate(size, rng):
    return [rng.randint(1, 10) for _ in range(size)], rng.randint(10, 15)


def wrong_best_fit(tasks, length):
    sessions = []
    for task in sorted(tasks, reverse=True):
        sessions.sort(reverse=True)
        at = next((at for at, used in enumerate(sessions) if used + task <= length), len(sessions))
        sessions[at : at + 1] = [sum(sessions[at : at + 1]) + task]
    return len(sessions)


def wrong_fullest_first(tasks, length):
    """Fills one session as far as it can with the fewest tasks, as in LeetCode-Feedback's report 4636."""
    count = 0
    while tasks:
        subsets = (few for taken in range(1, 6) for few in combinations(sorted(tasks, reverse=True), taken))
        for task in max((few for few in subsets if sum(few) <= length), key=sum):
            tasks.remove(task)
        count += 1
    return count


def wrong_even_division(tasks, length):
    """Takes it that an even division can be met, as in report 5242."""
    return sum(tasks) // length if sum(tasks) % length == 0 else reference(tasks, length)
