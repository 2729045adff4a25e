"""Put what was measured into sentences."""

from collections.abc import Iterable, Sequence

from maskbench.profiling.in_worker.sampling import Place
from maskbench.profiling.readings import Reading
from maskbench.protocol.outcome import Work
from maskbench.results.profiles import Line, Profile
from maskbench.text.wording import format_bytes, number

FEWEST_SAMPLES = 20
_SAME = 1.3  # a factor within this of 1 is no change
_MOST_CONTAINERS = 2
_UNITS = {"str": "characters", "bytes": "bytes", "DataFrame": "rows"}
_KINDS = {"str": "string", "ndarray": "array", "bytes": "string"}


def is_same(factor: float) -> bool:
    return 1 / _SAME < factor < _SAME


def times(factor: float) -> str:
    return f"{float(f'{factor:.2g}'):,.10g} times"


def percent(share: float) -> str:
    return f"{share:.0%}"


def name_of(line: Line, main_file: str) -> str:
    return f"line {line.number}" + (f" of {line.file}" if line.file != main_file else "")


def when(smaller: Reading, larger: Reading, size_name: str) -> str:
    if abs(larger.size - 2 * smaller.size) <= (smaller.size > 20):
        return "when the size doubles"
    return f"when {'the size' if size_name == 'size' else size_name} goes from {smaller.size:,} to {larger.size:,}"


def growth_of_time(smaller: Reading, larger: Reading, size_name: str, factors: Sequence[float] = ()) -> str:
    """Say how a call's time grows. `factors` are those of each round, in order, and a range is given if they differ."""
    factor, middle = larger.seconds / smaller.seconds, factors[1:-1] if len(factors) > 4 else factors
    if middle and not is_same(middle[-1] / middle[0]):
        span = f"{times(middle[0]).removesuffix(' times')} to {times(middle[-1])}"
        return f"A call takes {span} as long {when(smaller, larger, size_name)}, as its time varies."
    change = "about as long" if is_same(factor) else f"{times(factor)} as long"
    return f"A call takes {change} {when(smaller, larger, size_name)}."


def growth_of_line(place: Place, smaller: Reading, larger: Reading, size_name: str) -> tuple[str, bool]:
    """Return a sentence with no full stop, and whether each run costs more.

    It is empty where there is too little to go on.
    """
    if not (smaller.runs and larger.runs and smaller.runs[place] and larger.runs[place]):
        return "", False
    more_runs = larger.runs[place] / smaller.runs[place]
    often = "no more often" if more_runs == 1 else f"{times(more_runs)} as often"
    often = "about as often" if more_runs != 1 and 0.95 < more_runs < 1.05 else often
    text = f"It runs {often} {when(smaller, larger, size_name)}"
    before, after = smaller.seconds_a_run(place), larger.seconds_a_run(place)
    if not (before and after) or smaller.samples[place] < FEWEST_SAMPLES or after < before / _SAME:
        return text, False  # a run seldom gets cheaper with size, and the machine's speed often changes
    cost = "about the same" if is_same(after / before) else f"{times(after / before)} as much"
    return f"{text}, and each run costs {cost}", after / before >= _SAME


def containers_text(grown: Iterable[tuple[str, int, str]]) -> str:
    """Word the containers that grew, from each one's name, length and type."""
    said = []
    for name, length, kind in sorted(grown, key=lambda each: -each[1])[:_MOST_CONTAINERS]:
        noun = _KINDS.get(kind, kind)
        article = "an" if noun[0].lower() in "aeiou" else "a"
        said.append(f"`{name}` is {article} {noun} of up to {length:,} {_UNITS.get(kind, 'items')}")
    return f": {', and '.join(said)}" if said else ""


def repeats_text(work: Work, size: int, is_python: bool) -> str:
    calls, states = f"{work.calls:,}", f"{work.states:,}"
    if not is_python:
        return (
            f"At size {size:,}, a recursive function is called {calls} times with only {states} different sets of "
            "whole-number arguments. If nothing else decides its result, a memo would solve each once."
        )
    start = f"At size {size:,}, `{work.function}` is called {calls} times on only {states} different arguments"
    if work.expansions:
        times = number(work.expansions / work.expanded_states)
        return (
            f"{start}. Those that lead to more calls are solved again and again, {times} times each, with one result."
        )
    return f"{start}, and gives the same result for them each time."


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def allocation_text(line: str, raised: int, total: int, size: int) -> str:
    amounts = f"{format_bytes(raised)} of the peak of {format_bytes(total)}"
    return f"{capitalised(line)} allocates most: {amounts}, at size {size:,}."


def contrast(first: Profile, second: Profile) -> list[str]:
    """Say whether the faster does fewer steps or cheaper ones."""
    if not (first.seconds and second.seconds and first.size == second.size):
        return []
    fast, slow = (first, second) if first.seconds < second.seconds else (second, first)
    speed_up = max(first.seconds, second.seconds) / min(first.seconds, second.seconds)
    if is_same(speed_up):
        return [f"{first.name} and {second.name} take about as long here. A race can tell them apart."]
    text = f"{fast.name} is about {times(speed_up)} as fast as {slow.name} here."
    if not (fast.steps and slow.steps):
        return [f"{text} The lines of both would have to be counted to say why."]
    fewer = slow.steps / fast.steps
    cheaper = speed_up / fewer
    counts = f"it runs {fast.steps:,} lines against {slow.steps:,}"
    if fewer >= _SAME and cheaper >= _SAME:
        return [f"{text} It does fewer steps, and cheaper ones: {counts}, and each is {times(cheaper)} as quick."]
    if fewer >= _SAME:
        return [f"{text} It does fewer steps: {counts}."]
    return [f"{text} Its steps are cheaper: {counts}, and on average each is {times(cheaper)} as quick."]
