"""The names with which a user picks functions to run, and says that a change to one is meant."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from maskbench.changes.finding import FoundJob
from maskbench.sides import repository
from maskbench.sides.settings import settings_of
from maskbench.text.errors import BadInput

_ACCEPTING_LINE = re.compile(r"^[ \t]*Gate-Accept:[ \t]*(.*\S)", re.MULTILINE | re.IGNORECASE)


def accepted_in_commits(root: Path, base: str, last: str) -> list[str]:
    """Return the names on the Gate-Accept lines of the commits after `base`, up to `last`."""
    lines = _ACCEPTING_LINE.findall(repository.messages_after(root, base, last))
    return [name.strip() for line in lines for name in _split_at_commas(line)]


def _split_at_commas(line: str) -> list[str]:
    """Split a list of names, but not between a benchmark's parameters."""
    names, depth = [""], 0
    for character in line:
        depth += (character in "([") - (character in ")]")
        if character == "," and depth <= 0:
            names.append("")
        else:
            names[-1] += character
    return names


def names_for(root: Path, job: FoundJob, function: str) -> set[str]:
    """Return each name that stands for this function: its own, its job's, both together, or its file's path.

    A suite's benchmark also goes by its name with no parameters, by each start of that, and by each of its parts.
    """
    names = {job.name, str(job.path.relative_to(root)), function, f"{job.name} {function}"}
    if job.is_a_suite:
        plain = re.split(r"[(\[]", function)[0]
        names = {job.name, function, f"{job.name} {function}", plain, *re.split(r"\.py::|\.|::", plain)}
        names |= {plain[: found.start()] for found in re.finditer(r"\.|::", plain)}
    return names - {""}


class Choice(NamedTuple):
    """Which functions to run, and what each is allowed. The command line's --only replaces the project's own."""

    root: Path
    only: list[str]
    exclude: list[str]
    factors: dict[str, float]
    usual_factor: float

    def excludes(self, names: Iterable[str]) -> bool:
        return _holds_any(names, self.exclude)

    def selects(self, job: FoundJob, function: str) -> bool:
        names = names_for(self.root, job, function)
        return not self.excludes(names) and (not self.only or _holds_any(names, self.only))

    def factor_for(self, job: FoundJob, function: str, its_own: float | None) -> float:
        """Return the factor for the longest of its names that has one, or else the job's own, or else the usual."""
        named = max(names_for(self.root, job, function) & self.factors.keys(), key=len, default=None)
        return self.factors[named] if named else its_own or self.usual_factor

    def unmatched(self, names_seen: Iterable[str]) -> list[str]:
        return [text for text in self.only if not _holds_any(names_seen, [text])]

    def require_a_match(self, names_seen: Iterable[str]) -> None:
        if self.only and not _holds_any(names_seen, self.only):
            raise BadInput(f"--only {', '.join(map(repr, self.only))} matches no job and no function")


def _holds_any(names: Iterable[str], texts: list[str]) -> bool:
    return any(text.lower() in name.lower() for name in names for text in texts)


def choice_in(root: Path, only: list[str], factor: float) -> Choice:
    settings = settings_of(root)
    chosen, excluded = ([each] if isinstance(each, str) else each for each in (settings.only, settings.exclude))
    return Choice(root, only or chosen, excluded, settings.factors, factor)
