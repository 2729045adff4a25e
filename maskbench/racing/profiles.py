"""After a race, profile the user's entrants, and our variants briefly."""

import time
from pathlib import Path

import msgspec

from maskbench.effort import Effort
from maskbench.entrants.entrant import Entrant
from maskbench.problems.loaded import LoadedProblem
from maskbench.profiling.profile import BRIEF, THOROUGH, profiles
from maskbench.results import EntrantResult
from maskbench.results.profiles import Line
from maskbench.system.tools import several_at_once


def add_profiles(problem: LoadedProblem, raced: dict[Entrant, EntrantResult], effort: Effort, end_by: float) -> None:
    """Profile the entrants while there is time, and store each profile in its result."""

    def add(entrant: Entrant) -> None:
        if time.monotonic() < end_by:
            [measured] = profiles(problem, [entrant], effort.call_limit, effort=THOROUGH if entrant in yours else BRIEF)
            raced[entrant].profile = profile = measured.profile
            for lines in (profile.lines, profile.context, profile.callers):
                lines[:] = map(_stored, lines)

    yours = [each for each in raced if each.policy.shown_as_yours][: effort.most_profiled]
    ours = [each for each in raced if each.policy.must_be_pure and not each.header.requires]
    several_at_once(add, [*yours, *(each for each in ours if each.in_python or effort.profiles_compiled_variants)])


def _stored(line: Line) -> Line:
    """Return the line without its folder, since results name no path of the machine's."""
    return msgspec.structs.replace(line, file=Path(line.file).name) if Path(line.file).is_absolute() else line
