"""Load a problem as a value: a built-in one by its name, or anyone's from a path."""

import re
from pathlib import Path

from maskbench.catalogue.bench_files import declares_jobs
from maskbench.system.checkout import BUILT_IN
from maskbench.text.errors import BadInput
from maskbench.text.files import read_source
from maskbench.text.names import match_name

_DEFINES_A_PROBLEM = re.compile(r"^(SIZES|INPUTS|PROBLEM|FUNCTIONS)\b|^def (reference|generate)\(", re.MULTILINE)


def problem_names() -> list[str]:
    return sorted(file.parent.name.replace("_", "-") for file in BUILT_IN.glob("*/problem.py"))


def locate(asked: str) -> Path:
    """Return the problem's folder or file. A built-in name comes before a folder of that name, which ./ reaches."""
    path, is_built_in = Path(asked), asked.lower().replace("_", "-") in problem_names()
    if is_built_in or not (path.exists() or path.suffix or "/" in asked):
        return BUILT_IN / match_name(asked, problem_names(), "problem").replace("-", "_")
    path = path.resolve(strict=True)
    if path.name == "problem.py" and (path.parent / "variants").is_dir():
        return path.parent
    if path.is_dir() and not (path / "problem.py").is_file():
        raise BadInput(f"{asked} is not a problem: the folder has no problem.py")
    if not path.is_dir() and path.suffix != ".py":
        raise BadInput(f"{asked} is not a problem: name a built-in one, a .py file or a folder first")
    return path


def is_a_problem(asked: str) -> bool:
    """Return whether this names a problem and not a solution, where a command could take either. Nothing is run."""
    path = Path(asked)
    if asked.lower().replace("_", "-") in problem_names() or not (path.exists() or path.suffix or "/" in asked):
        return True
    if path.is_dir():
        return (path / "problem.py").is_file()
    source = read_source(path) if path.suffix == ".py" else ""
    found = [each[0] for each in _DEFINES_A_PROBLEM.finditer(source)]
    return len(set(found)) > 1 or "PROBLEM" in found or declares_jobs(source)
