"""A whole program in any other language, run by the user's own command."""

import os
from pathlib import Path

from maskbench.entrants.runnables import ExternalProgram
from maskbench.languages.language import Built, Form, Language, Outline, find_tool
from maskbench.problems.loaded import LoadedProblem
from maskbench.text.errors import BadInput

_SHELL_WORDS = ("&&", "||", "|", ";", "<", ">")


def with_file(words: list[str], file: Path) -> tuple[str, ...]:
    """Return the command with the file in place of {}, or else last, unless the command names it already."""
    if not words:
        raise BadInput("--command is empty")
    if shell_word := next((word for word in words if word in _SHELL_WORDS), None):
        raise BadInput(f"--command is run with no shell, so {shell_word} cannot work: build first, or use sh -c")
    if file == Path(os.devnull) or any(Path(word).absolute() == file.absolute() for word in words):
        return tuple(words)
    return tuple(
        str(file.absolute()) if word == "{}" else word for word in (words if "{}" in words else [*words, "{}"])
    )


def _build(problem: LoadedProblem, form: Form) -> Built:
    program, *arguments = form.command
    command = (find_tool([program], "it, or correct --command"), *arguments)
    return Built(form, ExternalProgram(form.separator, command=command, folder=None))  # it runs where the user is


LANGUAGE = Language("other", (), lambda source: Outline(), _build)
