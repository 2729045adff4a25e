"""The names with which a user picks functions to run, and says that a change to one is meant."""

import re
from pathlib import Path

from maskbench.changes.finding import FoundJob
from maskbench.sides import repository

_ACCEPTING_LINE = re.compile(r"^[ \t]*Gate-Accept:[ \t]*(.*\S)", re.MULTILINE | re.IGNORECASE)


def accepted_in_commits(root: Path, base: str, last: str) -> list[str]:
    """Return the names on the Gate-Accept lines of the commits after `base`, up to `last`."""
    lines = _ACCEPTING_LINE.findall(repository.messages_after(root, base, last))
    return [name.strip() for line in lines for name in line.split(",")]


def names_for(root: Path, job: FoundJob, function: str) -> set[str]:
    """Return each name that stands for this function: its own, its job's, both together, or its file's path."""
    return {job.name, str(job.path.relative_to(root)), function, f"{job.name} {function}"} - {""}


def is_selected(root: Path, job: FoundJob, function: str, only: str | None) -> bool:
    """Return whether --only leaves this function in."""
    return only is None or any(only.lower() in name.lower() for name in names_for(root, job, function))
