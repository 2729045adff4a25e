"""Describe an interpreter and its surroundings, in which a project's code is run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

AUDIT_LATER = "MASKBENCH_AUDIT_LATER"  # holds the variables for an audit that does not start with the process


@dataclass(frozen=True, eq=False)
class Environment:
    """Where a project's code is run, if that is not in maskbench's own interpreter and folder."""

    python: Path
    folder: Path  # the working one
    variables: Mapping[str, str]  # in place of all of maskbench's own
    audit_variables: Mapping[str, str]  # added for a process that is not timed
    with_repository_paths: Callable[[str], str]  # makes a message name files as the user knows them
