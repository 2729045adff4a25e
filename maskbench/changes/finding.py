"""Find a repository's problems."""

from contextlib import suppress
from pathlib import Path

from maskbench.catalogue.checkout import is_checkout
from maskbench.catalogue.functions import lists_functions
from maskbench.catalogue.header import variant_files
from maskbench.sides import repository
from maskbench.text.errors import BadInput
from maskbench.text.files import MOST_SOURCE_BYTES, read_text

_HOW_TO_START = "write one with `maskbench init bench/NAME.py --functions`"
_EXAMPLES = ("maskbench/catalogue/starter", "docs/examples")


def problems_in(root: Path, asked: list[Path]) -> list[Path]:
    """The files that were asked for, or else every file that lists FUNCTIONS and every folder that has variants."""
    if asked:
        return list(dict.fromkeys(_named_problem(root, file) for file in asked))
    found = []
    for file in sorted(repository.working_files(root)):
        if is_checkout(root) and any(file.is_relative_to(root / folder) for folder in _EXAMPLES):
            continue
        with suppress(BadInput, OSError):  # what cannot be read is no problem of ours
            if file.suffix == ".py" and lists_functions(read_text(file, MOST_SOURCE_BYTES)):
                found.append(file)
            elif file.name == "problem.py" and variant_files(file.parent):
                found.append(file.parent)
    if not found:
        raise BadInput(f"this repository has no file that lists FUNCTIONS and SIZES: {_HOW_TO_START}")
    return found


def _named_problem(root: Path, asked: Path) -> Path:
    source, file = read_text(asked, MOST_SOURCE_BYTES), asked.parent.resolve() / asked.name
    if not file.is_relative_to(root):
        raise BadInput(f"{asked} is outside this repository: move it inside, where it need not be committed")
    if file.name == "problem.py" and variant_files(file.parent):
        return file.parent
    if not lists_functions(source):
        raise BadInput(f"{asked} does not list FUNCTIONS and SIZES: add FUNCTIONS = [the ones to measure]")
    return file
