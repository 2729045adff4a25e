"""Turn the places that were seen into lines of source."""

import linecache
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from maskbench.entrants.entrant import Entrant
from maskbench.profiling.in_worker.sampling import Place
from maskbench.profiling.readings import Reading
from maskbench.results.profiles import Line
from maskbench.system.blame import place_text
from maskbench.system.checkout import BUILT_IN

_MOST_LINES_WITH_CONTEXT = 40
_MOST_CALLERS = 5
_LINES_BEFORE = 2  # each that ran, so that its function's head shows
_MOST_CHARACTERS = 300


def shown_name(file: str) -> str:
    return str(Path(file).relative_to(BUILT_IN)) if Path(file).is_relative_to(BUILT_IN) else place_text(file)


def text_at(entrant: Entrant, place: Place) -> str:
    file, number = place
    if file == str(entrant.path) and entrant.file.form:  # it was decoded already, and may have been a pipe
        return "".join(entrant.source.split("\n")[number - 1 : number]).rstrip()[:_MOST_CHARACTERS]
    return linecache.getline(file, number).rstrip()[:_MOST_CHARACTERS]


def line_at(entrant: Entrant, reading: Reading, place: Place) -> Line:
    runs = None if reading.runs is None else reading.runs[place]
    return Line(shown_name(place[0]), place[1], text_at(entrant, place), round(reading.share(place), 4), runs)


def places_seen(reading: Reading) -> list[Place]:
    """Return the places, with the largest share first and then the most runs."""
    runs = reading.runs or Counter()
    places = {*reading.samples, *runs}
    return sorted(places, key=lambda place: (-reading.samples[place], -runs.get(place, 0), place))


def context_of(entrant: Entrant, places: list[Place]) -> Iterator[Line]:
    """Yield the lines that did not run, and lie just before one of the first places."""
    seen, first = set(places), places[:_MOST_LINES_WITH_CONTEXT]
    before = {(file, number - back) for file, number in first for back in range(1, _LINES_BEFORE + 1) if number > back}
    for file, number in sorted(before - seen):
        text = text_at(entrant, (file, number))
        if text or (file, number - 1) in seen or (file, number - 2) in seen:
            yield Line(shown_name(file), number, text, 0, None)


def callers_of(entrant: Entrant, reading: Reading, place: Place) -> list[Line]:
    """Return the commonest calls that lead to a place, outermost first. Each one's share includes what it calls."""
    chains = Counter[tuple[Place, ...]]()
    for stack, count in reading.stacks.items():
        if stack[0].place == place:
            chains[tuple(dict.fromkeys(frame.place for frame in stack))[1:]] += count
    chain = list(reversed(chains.most_common(1)[0][0])) if chains else []
    del chain[1 : 1 - _MOST_CALLERS]

    def share_with_its_calls(caller: Place) -> float:
        below = (count for stack, count in reading.stacks.items() if any(each.place == caller for each in stack))
        return round(sum(below) / reading.stacks.total(), 4)

    return [replace(line_at(entrant, reading, each), share=share_with_its_calls(each)) for each in chain]
