"""Match the lines of a project's two versions through their diff."""

from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import NamedTuple

from maskbench.text.errors import BadInput
from maskbench.text.files import read_source


class Match(NamedTuple):
    """One line that both versions have, or else a stretch that the change replaced."""

    file: str  # from the top of the repository
    new_line: int  # at which it starts in the new version
    is_changed: bool


class Diff:
    """A line that was only indented, or moved by edits around it, is the same line."""

    def __init__(self, old_top: Path, new_top: Path) -> None:
        self._tops = old_top, new_top
        self._matches = cache(self._matches_in)

    def of_old(self, file: str, line: int) -> Match:
        return self._matches(file)[0].get(line, Match(file, 0, True))

    def of_new(self, file: str, line: int) -> Match:
        return self._matches(file)[1].get(line, Match(file, line, False))

    def new_text(self, file: str, line: int) -> str:
        return "".join(_lines_of(self._tops[1] / file)[line - 1 : line])

    def _matches_in(self, file: str) -> tuple[dict[int, Match], dict[int, Match]]:
        old, new = dict[int, Match](), dict[int, Match]()
        before, after = (_lines_of(top / file) for top in self._tops)
        if before == after:
            return (same := {line: Match(file, line, False) for line in range(1, len(after) + 1)}), same
        for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
            for side, start, end in ((old, old_start, old_end), (new, new_start, new_end)):
                for step in range(end - start):
                    side[start + step + 1] = Match(file, new_start + 1 + step * (kind == "equal"), kind != "equal")
        return old, new


def _lines_of(file: Path) -> list[str]:
    try:
        return [line.strip() for line in read_source(file).split("\n")]
    except (BadInput, OSError):  # one side lacks it
        return []
