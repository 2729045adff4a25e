"""Recognise the files of asv and pytest suites. Nothing here runs them."""

import re
from contextlib import suppress
from pathlib import Path

from maskbench.text.errors import BadInput
from maskbench.text.files import read_source

# Some projects have git ignore the file, and commit a sample for each developer to copy.
ASV_SETTINGS = ("asv.conf.json", "asv.conf.jsonc", "asv.conf.json.sample", "asv.conf.json.example")
_TAKES_THE_FIXTURE = re.compile(r"\bdef +\w+ *\((?:[^()]|\([^()]*\))*?(?<![\w.=])(codspeed_)?benchmark\s*[,:)]")
_IS_MARKED = re.compile(r"\bmark\.(codspeed_)?benchmark\b")
_HAS_A_TEST = re.compile(r"^\s*(async +)?def +(test|bench)", re.MULTILINE)
_HAS_AN_ASV_BENCHMARK = re.compile(r"\b(time|peakmem|track|mem|timeraw)_\w")


def _matches(pattern: re.Pattern[str], file: Path) -> bool:
    with suppress(BadInput, OSError):
        return pattern.search(read_source(file)) is not None
    return False


def asv_folder(settings: Path) -> Path:
    """Return the folder of benchmarks that an asv.conf.json names."""
    from asv import util

    try:
        named = util.load_json(str(settings), js_comments=True).get("benchmark_dir", "benchmarks")
    except (util.UserError, AttributeError, UnicodeError) as error:
        raise BadInput(f"{settings.name} cannot be read: {error}") from None
    return (settings.parent / str(named)).resolve()


def asv_modules(folder: Path, files: list[Path]) -> list[str]:
    """Return the dotted names of these files below the folder. A package's own is there only if it has benchmarks."""
    kept = (file for file in files if file.name != "__init__.py" or _matches(_HAS_AN_ASV_BENCHMARK, file))
    return [
        ".".join(file.relative_to(folder).with_suffix("").parts).removesuffix("__init__").rstrip(".") for file in kept
    ]


def pytest_benchmarks(files: list[Path]) -> list[Path]:
    """Return the files with tests that may use the fixture: directly, or through one in a conftest.py above them."""
    direct = {file for file in files if _matches(_TAKES_THE_FIXTURE, file) or _matches(_IS_MARKED, file)}
    below = {file.parent for file in direct if file.name == "conftest.py"}
    reached = (file for file in files if file in direct or (file.name.startswith("test") and below & {*file.parents}))
    return [file for file in reached if file.name != "conftest.py" and _matches(_HAS_A_TEST, file)]
